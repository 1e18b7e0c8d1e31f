// The scalar functors of the elementary functions. cpu/vector/map.inc overrides some of them.
#pragma once

#include "arithmetic.h"

namespace opsmith::functor {

OPSMITH_FUNCTOR(Reciprocal, T x) { return T(1) / x; }
OPSMITH_FUNCTOR(Sqrt, T x) { return mathlib::sqrt(x); }
OPSMITH_FUNCTOR(Rsqrt, T x) { return T(1) / mathlib::sqrt(x); }
OPSMITH_FUNCTOR(Exp, T x) { return mathlib::exp(x); }
OPSMITH_FUNCTOR(Log, T x) { return mathlib::log(x); }
OPSMITH_FUNCTOR(Sin, T x) { return mathlib::sin(x); }
OPSMITH_FUNCTOR(Cos, T x) { return mathlib::cos(x); }
OPSMITH_FUNCTOR(Tan, T x) { return mathlib::tan(x); }
OPSMITH_FUNCTOR(Atan, T x) { return mathlib::atan(x); }
OPSMITH_FUNCTOR(Atan2, T y, T x) { return mathlib::atan2(y, x); }
OPSMITH_FUNCTOR(Tanh, T x) { return mathlib::tanh(x); }
OPSMITH_FUNCTOR(Asin, T x) { return mathlib::asin(x); }
OPSMITH_FUNCTOR(Acos, T x) { return mathlib::acos(x); }
OPSMITH_FUNCTOR(Sinh, T x) { return mathlib::sinh(x); }
OPSMITH_FUNCTOR(Cosh, T x) { return mathlib::cosh(x); }
OPSMITH_FUNCTOR(Asinh, T x) { return mathlib::asinh(x); }
OPSMITH_FUNCTOR(Acosh, T x) { return mathlib::acosh(x); }
OPSMITH_FUNCTOR(Atanh, T x) { return mathlib::atanh(x); }
OPSMITH_FUNCTOR(Hypot, T x, T y) { return mathlib::hypot(x, y); }
OPSMITH_FUNCTOR(CopySign, T x, T sign) { return mathlib::copysign(x, sign); }
OPSMITH_FUNCTOR(NextAfter, T x, T goal) { return mathlib::nextafter(x, goal); }
OPSMITH_FUNCTOR(SignBit, T x) { return mathlib::copysign(T(1), x) < 0; }
OPSMITH_FUNCTOR(Erf, T x) { return mathlib::erf(x); }
OPSMITH_FUNCTOR(Sigmoid, T x) { return T(1) / (T(1) + mathlib::exp(-x)); }
OPSMITH_FUNCTOR(ExpOfDifference, T x, T shift) { return mathlib::exp(x - shift); }
OPSMITH_FUNCTOR(ShiftedLog, T x, T shift) { return mathlib::log(x) + shift; }

OPSMITH_FUNCTOR(Expm1, T x) {
  if constexpr (Complex<T>) {
    // Only near 0 would this cancel. It has C's values for infinities and NaN.
    if (!(mathlib::abs(x.real()) < 1 && x.imag() - x.imag() == 0))
      return mathlib::exp(x) - Real<T>(1);
    const Real<T> half = mathlib::sin(x.imag() / 2);
    return T(mathlib::expm1(x.real()) * mathlib::cos(x.imag()) - 2 * half * half + 0,
             mathlib::exp(x.real()) * mathlib::sin(x.imag()));
  } else {
    return mathlib::expm1(x);
  }
}

OPSMITH_FUNCTOR(Log1p, T x) {
  if constexpr (Complex<T>) {
    if (!(mathlib::abs(x) < Real<T>(0.5))) return mathlib::log(T(1) + x);
    return T(mathlib::log1p(x.real() * (2 + x.real()) + x.imag() * x.imag()) / 2,
             mathlib::atan2(x.imag(), 1 + x.real()));
  } else {
    return mathlib::log1p(x);
  }
}

OPSMITH_FUNCTOR(Log2, T x) {
  if constexpr (Complex<T>) {
    return mathlib::log(x) / mathlib::log(Real<T>(2));
  } else {
    return mathlib::log2(x);
  }
}

OPSMITH_FUNCTOR(Log10, T x) {
  if constexpr (Complex<T>) {
    return mathlib::log(x) / mathlib::log(Real<T>(10));
  } else {
    return mathlib::log10(x);
  }
}

// Equal infinities have no difference.
OPSMITH_FUNCTOR(LogAddExp, T x, T y) {
  const T gap = x == y ? T(0) : mathlib::abs(x - y);
  return Maximum()(x, y) + mathlib::log1p(mathlib::exp(-gap));
}

// A normal deviate from two uniform ones, the first of which is not 0.
inline constexpr double kTurn = 6.283185307179586;

template <class T>
struct BoxMuller {
  T mean, deviation;
  OPSMITH_FUNCTION T operator()(T u, T v) const {
    return mean + deviation * mathlib::sqrt(-2 * mathlib::log(u)) * mathlib::cos(T(kTurn) * v);
  }
};

}  // namespace opsmith::functor
