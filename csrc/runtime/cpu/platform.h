// What the portable kernels and functors need to know about the back end that compiles them.
#pragma once

#include <cmath>
#include <complex>

#include "kit/core/device.h"

#define OPSMITH_FUNCTION [[gnu::always_inline]] inline
#define OPSMITH_UNROLL _Pragma("GCC unroll 16")

namespace opsmith {

namespace cpu {
inline Device current_device() { return {}; }
}  // namespace cpu

namespace backend = cpu;
namespace mathlib = std;

}  // namespace opsmith
