#pragma once

#include <cstdint>

namespace opsmith {

// The seed and the counter of `opsmith.default_generator`.
inline std::uint64_t default_generator_state[2] = {};

}  // namespace opsmith
