// The scalar functors of the arithmetic operators.
#pragma once

#include "numbers.h"

// A functor of one, two or three values of one type T. The body follows the macro.
#define OPSMITH_FUNCTOR(Name, ...)                       \
  struct Name {                                          \
    template <class T>                                   \
    OPSMITH_FUNCTION auto operator()(__VA_ARGS__) const; \
  };                                                     \
  template <class T>                                     \
  OPSMITH_FUNCTION auto Name::operator()(__VA_ARGS__) const

namespace opsmith::functor {

OPSMITH_FUNCTOR(Add, T a, T b) { return T(wrapping(a) + wrapping(b)); }
OPSMITH_FUNCTOR(Sub, T a, T b) { return T(wrapping(a) - wrapping(b)); }
OPSMITH_FUNCTOR(Div, T a, T b) { return a / b; }

OPSMITH_FUNCTOR(Mul, T a, T b) {
  if constexpr (Complex<T>) {
    // The library's product tries to rescue infinities, which keeps it from being vectorised.
    return T(a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real());
  } else if constexpr (std::is_same_v<T, bool>) {
    return T(a & b);
  } else {
    return T(wrapping(a) * wrapping(b));
  }
}

template <class T>
struct AddScaled {
  T factor;
  OPSMITH_FUNCTION T operator()(T a, T b) const { return Add()(a, Mul()(factor, b)); }
};

OPSMITH_FUNCTOR(Neg, T x) { return T(-wrapping(x)); }
OPSMITH_FUNCTOR(Square, T x) { return Mul()(x, x); }
OPSMITH_FUNCTOR(Cube, T x) { return Mul()(Mul()(x, x), x); }

template <class T>
OPSMITH_FUNCTION bool is_negative(T x) {
  if constexpr (std::is_unsigned_v<T>) {
    return false;
  } else {
    return x < 0;
  }
}

OPSMITH_FUNCTOR(Sign, T x) { return T(int(x > T(0)) - int(is_negative(x))); }
OPSMITH_FUNCTOR(Relu, T x) { return is_negative(x) ? T(0) : x; }

OPSMITH_FUNCTOR(Abs, T x) {
  if constexpr (Integral<T>) {
    return is_negative(x) ? Neg()(x) : x;
  } else {
    return mathlib::abs(x);
  }
}

// The processor traps on a divisor of 0, and on the least integer divided by -1. Kernels refuse
// the first, but another thread could still write one.
OPSMITH_FUNCTOR(TruncDivide, T a, T b) {
  if constexpr (Integral<T>) {
    return b == 0 ? T(0) : is_negative(b) && b == T(-1) ? Neg()(a) : T(a / b);
  } else {
    return mathlib::trunc(a / b);
  }
}

template <class T>
OPSMITH_FUNCTION T truncated_remainder(T a, T b) {
  if constexpr (Integral<T>) {
    return Sub()(a, Mul()(TruncDivide()(a, b), b));
  } else {
    return mathlib::fmod(a, b);
  }
}

template <class T>
OPSMITH_FUNCTION bool was_rounded_up(T rest, T divisor) {
  return rest != 0 && is_negative(rest) != is_negative(divisor);
}

OPSMITH_FUNCTOR(Remainder, T a, T b) {
  const T rest = truncated_remainder(a, b);
  if constexpr (!Integral<T>) {
    if (rest == 0) return mathlib::copysign(T(0), b);
  }
  return was_rounded_up(rest, b) ? Add()(rest, b) : rest;
}

OPSMITH_FUNCTOR(FloorDivide, T a, T b) {
  const T rest = truncated_remainder(a, b);
  if constexpr (Integral<T>) {
    return Sub()(TruncDivide()(a, b), T(was_rounded_up(rest, b)));
  } else {
    // The plain quotient may round up to a whole number. This one is within rounding of the truth.
    const T quotient = (a - rest) / b - T(was_rounded_up(rest, b));
    if (b == 0 || quotient == 0) return b == 0 ? a / b : mathlib::copysign(T(0), a / b);
    const T whole = mathlib::floor(quotient);
    return quotient - whole > T(0.5) ? whole + 1 : whole;
  }
}

OPSMITH_FUNCTOR(Pow, T base, T exponent) {
  if constexpr (Integral<T>) {
    if (is_negative(exponent))
      return base == 1 || base == T(-1) ? (exponent & 1 ? base : T(1)) : T(0);
    T power = 1;
    for (; exponent != 0; exponent >>= 1, base = Square()(base)) {
      if (exponent & 1) power = Mul()(power, base);
    }
    return power;
  } else if constexpr (Complex<T>) {
    return exponent == T(0) ? T(1) : exponent == T(1) ? base : mathlib::pow(base, exponent);
  } else {
    return mathlib::pow(base, exponent);
  }
}

OPSMITH_FUNCTOR(Minimum, T a, T b) { return (a < b) | is_nan(a) ? a : b; }
OPSMITH_FUNCTOR(Maximum, T a, T b) { return (a > b) | is_nan(a) ? a : b; }
OPSMITH_FUNCTOR(Clamp, T x, T low, T high) { return Minimum()(Maximum()(x, low), high); }

// From the nearer end, so that the weights 0 and 1 give the ends exactly.
OPSMITH_FUNCTOR(Lerp, T start, T end, T weight) {
  const bool is_near_start = mathlib::abs(weight) < Real<T>(0.5);
  return is_near_start ? start + weight * (end - start) : end - (end - start) * (T(1) - weight);
}

OPSMITH_FUNCTOR(Floor, T x) { return mathlib::floor(x); }
OPSMITH_FUNCTOR(Ceil, T x) { return mathlib::ceil(x); }
OPSMITH_FUNCTOR(Trunc, T x) { return mathlib::trunc(x); }
OPSMITH_FUNCTOR(Round, T x) { return mathlib::rint(x); }

template <class T>
struct RoundDecimals {
  T scale;
  bool is_fraction;
  OPSMITH_FUNCTION T operator()(T x) const {
    if (!is_fraction)
      return scale - scale == 0 ? mathlib::rint(x / scale) * scale : x - x == 0 ? x * 0 : x;
    const T rounded = mathlib::rint(x * scale) / scale;
    // A value that overflows when scaled has no digits that far down.
    return rounded - rounded == 0 ? rounded : x;
  }
};

}  // namespace opsmith::functor
