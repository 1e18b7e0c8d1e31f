// The scalar functors that compare, test, choose, or work on bits.
#pragma once

#include "arithmetic.h"

namespace opsmith::functor {

OPSMITH_FUNCTOR(Equal, T a, T b) { return a == b; }
OPSMITH_FUNCTOR(NotEqual, T a, T b) { return a != b; }
OPSMITH_FUNCTOR(Less, T a, T b) { return a < b; }
OPSMITH_FUNCTOR(LessEqual, T a, T b) { return a <= b; }
OPSMITH_FUNCTOR(Greater, T a, T b) { return a > b; }
OPSMITH_FUNCTOR(GreaterEqual, T a, T b) { return a >= b; }

OPSMITH_FUNCTOR(IsNan, T x) { return is_nan(x); }
OPSMITH_FUNCTOR(IsFinite, T x) { return !is_nan(x - x); }

OPSMITH_FUNCTOR(IsInf, T x) {
  constexpr Real<T> greatest = std::numeric_limits<Real<T>>::max();
  if constexpr (Complex<T>) {
    return mathlib::abs(x.real()) > greatest || mathlib::abs(x.imag()) > greatest;
  } else {
    return mathlib::abs(x) > greatest;
  }
}

OPSMITH_FUNCTOR(FiniteOrZero, T x) { return IsFinite()(x) ? x : T(0); }

template <class T>
struct IsClose {
  Real<T> rtol, atol;
  bool equal_nan;
  OPSMITH_FUNCTION bool operator()(T a, T b) const {
    const Real<T> distance = mathlib::abs(a - b);
    const bool is_near = IsFinite()(distance) & (distance <= atol + rtol * mathlib::abs(b));
    return (a == b) | is_near | (equal_nan & is_nan(a) & is_nan(b));
  }
};

OPSMITH_FUNCTOR(And, T a, T b) { return T(a & b); }
OPSMITH_FUNCTOR(Or, T a, T b) { return T(a | b); }
OPSMITH_FUNCTOR(Xor, T a, T b) { return T(a ^ b); }

OPSMITH_FUNCTOR(Not, T x) {
  if constexpr (std::is_same_v<T, bool>) {
    return !x;
  } else {
    return T(~x);
  }
}

template <class T>
OPSMITH_FUNCTION bool shifts_all_out(T count) {
  return std::make_unsigned_t<T>(count) >= 8 * sizeof(T);
}

OPSMITH_FUNCTOR(LeftShift, T x, T count) {
  return shifts_all_out(count) ? T(0) : T(wrapping(x) << count);
}
OPSMITH_FUNCTOR(RightShift, T x, T count) {
  return shifts_all_out(count) ? T(-int(is_negative(x))) : T(x >> count);
}

// The condition is a byte, since borrowed bools may hold any.
OPSMITH_FUNCTOR(Choose, std::uint8_t condition, T a, T b) { return condition ? a : b; }

}  // namespace opsmith::functor
