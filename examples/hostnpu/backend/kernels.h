#pragma once

#include <opsmith/backend.h>

#include <functional>
#include <string>

namespace hostnpu {

struct Refusal {
  OpsmithStatus status;
  std::string message;
};

// Gives work that holds nothing of the call, which is over before the work starts. Throws Refusal.
std::function<void()> prepare(const OpsmithCall& call);

}  // namespace hostnpu
