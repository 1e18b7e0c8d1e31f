// The 16-bit floating-point types. They convert to and from float, and compute as one.
#pragma once

#include <bit>
#include <cstdint>

namespace opsmith {

// IEEE 754 binary16.
struct Float16 {
  std::uint16_t bits;

  Float16() = default;

  constexpr Float16(float value) : bits(0) {
    const auto wide = std::bit_cast<std::uint32_t>(value);
    const std::uint32_t magnitude = wide & 0x7FFF'FFFF;
    std::uint32_t narrow;
    if (magnitude > 0x7F80'0000) {
      narrow = 0x7E00;
    } else if (magnitude >= std::bit_cast<std::uint32_t>(65520.0f)) {
      narrow = 0x7C00;
    } else if (magnitude < std::bit_cast<std::uint32_t>(0x1p-14f)) {
      // Floats from 0.5 up are spaced like subnormal halves, so the addition does the rounding.
      narrow = std::bit_cast<std::uint32_t>(std::bit_cast<float>(magnitude) + 0.5f) & 0x7FF;
    } else {
      const std::uint32_t rebiased = magnitude - ((127 - 15) << 23);
      narrow = (rebiased + 0xFFF + ((rebiased >> 13) & 1)) >> 13;
    }
    bits = static_cast<std::uint16_t>(((wide >> 16) & 0x8000) | narrow);
  }

  constexpr operator float() const {
    const std::uint32_t magnitude = bits & 0x7FFF;
    std::uint32_t wide = (magnitude << 13) + ((127 - 15) << 23);
    if (magnitude >= 0x7C00) wide |= 0x7F80'0000;
    if (magnitude < 0x400) wide = std::bit_cast<std::uint32_t>(float(magnitude) * 0x1p-24f);
    return std::bit_cast<float>(wide | (std::uint32_t(bits & 0x8000) << 16));
  }
};

// The upper half of a float.
struct BFloat16 {
  std::uint16_t bits;

  BFloat16() = default;

  constexpr BFloat16(float value) : bits(0x7FC0) {
    const auto wide = std::bit_cast<std::uint32_t>(value);
    if (value == value) bits = static_cast<std::uint16_t>((wide + 0x7FFF + (wide >> 16 & 1)) >> 16);
  }

  constexpr operator float() const { return std::bit_cast<float>(std::uint32_t{bits} << 16); }
};

}  // namespace opsmith
