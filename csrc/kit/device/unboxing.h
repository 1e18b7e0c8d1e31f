// Runs an operator on the values of the C table's call.
#pragma once

#include "../../include/opsmith/backend.h"
#include "operators.h"

namespace opsmith::device {

// `others` is as for `cuda_operator`.
void run_cuda_kernel(const OpsmithCall& call, std::span<const detail::Operator> others = {});

}  // namespace opsmith::device
