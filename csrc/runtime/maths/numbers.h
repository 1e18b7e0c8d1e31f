// The types that functors compute in, and conversion between elements.
#pragma once

#include <complex>
#include <cstdint>
#include <type_traits>

#include "kit/core/scalar.h"
#include "platform.h"

namespace opsmith {

template <class T>
concept Half = std::is_same_v<T, Float16> || std::is_same_v<T, BFloat16>;
template <class T>
concept Complex = detail::ComplexNumber<T>;
template <class T>
concept Floating = std::is_floating_point_v<T>;
template <class T>
concept Integral = std::is_integral_v<T>;

template <class T>
struct Traits {
  using Compute = std::conditional_t<Half<T>, float, T>;
  using Real = Compute;
};

template <Complex T>
struct Traits<T> {
  using Real = typename T::value_type;
  using Compute = mathlib::complex<Real>;
};

template <class T>
using Compute = typename Traits<T>::Compute;
template <class T>
using Real = typename Traits<T>::Real;

// The widest type of T's kind.
template <class T>
using Widest = std::conditional_t<Integral<T>, std::int64_t,
                                  std::conditional_t<Complex<T>, mathlib::complex<double>, double>>;

// A borrowed bool may hold any byte, so it is read as one.
template <class T>
using Raw = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>;

template <class T>
OPSMITH_FUNCTION T value_at(const T* address) {
  return static_cast<T>(*reinterpret_cast<const Raw<T>*>(address));
}

// Integers wrap around, which C++ allows only for unsigned ones.
template <class T>
OPSMITH_FUNCTION auto wrapping(T value) {
  if constexpr (Integral<T>) {
    return static_cast<std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>>(value);
  } else {
    return value;
  }
}

template <class T>
OPSMITH_FUNCTION bool is_nan(T value) {
  if constexpr (Complex<T>) {
    return is_nan(value.real()) | is_nan(value.imag());
  } else if constexpr (Floating<T>) {
    return value != value;
  } else {
    return false;
  }
}

// A float saturates at the ends of a wide signed integer, where NaN becomes 0. On the way to any
// other integer it passes through int64, and so wraps around as it does in PyTorch.
template <class To, class From>
OPSMITH_FUNCTION To convert(From value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (Half<From>) {
    return convert<To>(static_cast<float>(value));
  } else if constexpr (Complex<From> && Complex<To>) {
    return To{convert<Real<To>>(value.real()), convert<Real<To>>(value.imag())};
  } else if constexpr (Complex<From> && std::is_same_v<To, bool>) {
    return (value.real() != 0) | (value.imag() != 0);
  } else if constexpr (Complex<From>) {
    return convert<To>(value.real());
  } else if constexpr (Complex<To>) {
    return To{static_cast<Real<To>>(value), 0};
  } else if constexpr (Half<To>) {
    return To(static_cast<float>(value));
  } else if constexpr (!Floating<From> || !Integral<To> || std::is_same_v<To, bool>) {
    return static_cast<To>(value);
  } else if constexpr (std::is_signed_v<To> && sizeof(To) >= 4) {
    constexpr To least = std::numeric_limits<To>::min();
    if (value >= -static_cast<From>(least)) return ~least;
    return value <= static_cast<From>(least) ? least : is_nan(value) ? 0 : static_cast<To>(value);
  } else {
    if (sizeof(To) == 8 && value >= From(0x1p63))
      return value < From(0x1p64) ? static_cast<To>(value) : To(-1);
    return static_cast<To>(convert<std::int64_t>(value));
  }
}

// Calls `function.template operator()<T>()` with a type of that many bytes.
template <class Function>
decltype(auto) with_opaque_type(std::int64_t size, Function&& function) {
  // clang-format off
  switch (size) {
    case 1: return function.template operator()<std::uint8_t>();
    case 2: return function.template operator()<std::uint16_t>();
    case 4: return function.template operator()<std::uint32_t>();
    case 8: return function.template operator()<std::uint64_t>();
    default: return function.template operator()<detail::ComplexPair<double>>();
  }
  // clang-format on
}

// The same with a type that is also aligned no more strictly than the dtype.
template <class Function>
decltype(auto) with_opaque_type(DType dtype, Function&& function) {
  if (dtype == DType::Complex64) return function.template operator()<detail::ComplexPair<float>>();
  return with_opaque_type(itemsize(dtype), function);
}

}  // namespace opsmith
