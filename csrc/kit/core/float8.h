// The 8-bit floating-point types. They convert to and from float, and compute as one.
#pragma once

#include <bit>
#include <cstdint>

namespace opsmith {
namespace detail {

// Without infinities, only the pattern of all ones is NaN, and the other top patterns are numbers.
template <int Mantissa, bool HasInfinity>
struct Float8 {
  std::uint8_t bits;

  Float8() = default;

  // It rounds to nearest, ties to even. What is too large becomes infinity, or NaN without one.
  constexpr Float8(float value) : bits(0) {
    const auto wide = std::bit_cast<std::uint32_t>(value);
    const std::uint32_t magnitude = wide & 0x7FFF'FFFF;
    std::uint32_t narrow = 0x7F;
    if (magnitude < kRebias + (1 << 23)) {
      // Floats of this size are spaced like the subnormals, so the addition does the rounding.
      const float spacer = std::bit_cast<float>(kRebias + ((kDropped + 1) << 23));
      narrow = std::bit_cast<std::uint32_t>(std::bit_cast<float>(magnitude) + spacer) & 0xFF;
    } else if (magnitude <= 0x7F80'0000) {
      const std::uint32_t rebiased = magnitude - kRebias;
      narrow = (rebiased + (1 << (kDropped - 1)) - 1 + (rebiased >> kDropped & 1)) >> kDropped;
      if (narrow > kOverflow) narrow = kOverflow;
    }
    bits = static_cast<std::uint8_t>((wide >> 24 & 0x80) | narrow);
  }

  constexpr operator float() const {
    const std::uint32_t magnitude = bits & 0x7F;
    std::uint32_t wide = (magnitude << kDropped) + kRebias;
    if (magnitude >= kOverflow) wide |= 0x7F80'0000;
    if (magnitude < 1 << Mantissa) {
      const float least = std::bit_cast<float>(kRebias + (1 << 23) - (Mantissa << 23));
      wide = std::bit_cast<std::uint32_t>(float(magnitude) * least);
    }
    return std::bit_cast<float>(wide | std::uint32_t(bits & 0x80) << 24);
  }

 private:
  static constexpr int kDropped = 23 - Mantissa;
  static constexpr std::uint32_t kRebias = (127 - ((1 << (6 - Mantissa)) - 1)) << 23;
  static constexpr std::uint32_t kOverflow = HasInfinity ? 0x80 - (1 << Mantissa) : 0x7F;
};

}  // namespace detail

using Float8E4M3FN = detail::Float8<3, false>;
using Float8E5M2 = detail::Float8<2, true>;

}  // namespace opsmith
