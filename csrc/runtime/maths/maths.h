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
OPSMITH_FUNCTOR(Erf, T x) { return mathlib::erf(x); }
OPSMITH_FUNCTOR(Sigmoid, T x) { return T(1) / (T(1) + mathlib::exp(-x)); }
OPSMITH_FUNCTOR(ExpOfDifference, T x, T shift) { return mathlib::exp(x - shift); }
OPSMITH_FUNCTOR(ShiftedLog, T x, T shift) { return mathlib::log(x) + shift; }

OPSMITH_FUNCTOR(Expm1, T x) {
  if constexpr (Complex<T>) {
    const Real<T> half = mathlib::sin(x.imag() / 2);
    return T(mathlib::expm1(x.real()) * mathlib::cos(x.imag()) - 2 * half * half,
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
