#pragma once

#include <cstdint>

#include "portable.h"

namespace opsmith {

// The state of a counter-based random number generator. It is valid until the call returns.
class Generator {
 public:
  explicit Generator(std::uint64_t* state) : state_(state) {}

  std::uint64_t seed() const { return state_[0]; }

  // Reserves `count` values of the counter, and gives the first. Threads may share a generator.
  std::uint64_t advance(std::uint64_t count) const {
    return detail::atomic::add<detail::kRelaxed>(state_[1], count);
  }

 private:
  std::uint64_t* state_;
};

}  // namespace opsmith
