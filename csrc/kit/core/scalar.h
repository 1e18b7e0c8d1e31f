#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "dtype.h"

namespace opsmith {

// A number of any kind, held at the widest precision of that kind.
class Scalar {
 public:
  Scalar() = default;

  template <class T>
    requires std::is_integral_v<T>
  constexpr Scalar(T value) : integer_(static_cast<std::int64_t>(value)), imag_(0) {
    dtype_ = std::is_unsigned_v<T> && integer_ < 0 ? DType::UInt64 : DType::Int64;
    if (std::is_same_v<T, bool>) dtype_ = DType::Bool;
  }
  constexpr Scalar(double value) : real_(value), imag_(0), dtype_(DType::Float64) {}
  template <detail::ComplexNumber T>
  constexpr Scalar(T value) : real_(value.real()), imag_(value.imag()), dtype_(DType::Complex128) {}

  // Bool, Int64, Float64 or Complex128; UInt64 for an integer beyond Int64.
  constexpr DType dtype() const { return dtype_; }
  constexpr bool is_floating_point() const { return dtype_ == DType::Float64; }
  constexpr bool is_complex() const { return dtype_ == DType::Complex128; }

  // The value as T. An integer wraps around, a float saturates at the ends of an integer type,
  // where NaN becomes 0, and a real type drops the imaginary part.
  template <class T>
  constexpr T to() const {
    const bool is_integer = !is_floating_point() && !is_complex();
    if constexpr (detail::ComplexNumber<T>) {
      using Part = typename T::value_type;
      return T{to<Part>(), static_cast<Part>(imag_)};
    } else if constexpr (std::is_same_v<T, bool>) {
      return is_integer ? integer_ != 0 : real_ != 0 || imag_ != 0;
    } else if constexpr (std::is_integral_v<T>) {
      using Limits = std::numeric_limits<T>;
      if (is_integer) return static_cast<T>(integer_);
      if (real_ >= static_cast<double>(Limits::max())) return Limits::max();
      if (real_ <= static_cast<double>(Limits::min())) return Limits::min();
      return real_ == real_ ? static_cast<T>(real_) : 0;
    } else if constexpr (std::is_floating_point_v<T>) {
      if (dtype_ == DType::UInt64) return static_cast<T>(static_cast<std::uint64_t>(integer_));
      return is_integer ? static_cast<T>(integer_) : static_cast<T>(real_);
    } else {
      return T(to<float>());
    }
  }

 private:
  union {
    std::int64_t integer_;
    double real_;
  };
  double imag_;
  DType dtype_;
};

namespace detail {

// Move `count` elements, `stride` bytes apart, to or from an array of scalars.
void load(DType dtype, const char* data, std::int64_t stride, std::int64_t count, Scalar* values);
void store(DType dtype, char* data, std::int64_t stride, std::int64_t count, const Scalar* values);

// Whether the dtype can hold the value, give or take rounding.
bool fits(const Scalar& value, DType dtype);

}  // namespace detail
}  // namespace opsmith
