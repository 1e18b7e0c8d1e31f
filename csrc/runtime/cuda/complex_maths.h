// Functions of complex numbers, in the place of CUDA's. Those follow the textbook's formulas, which
// cancel near poles and near 0 or 1, and overflow where the result would not. Infinities and NaN
// mostly go on to them still.
//
// platform.h includes this, once it has given the name `toolkit` to the namespace of those.
#pragma once

#include <limits>

namespace opsmith::complex_maths {

using toolkit::complex, toolkit::copysign, toolkit::fabs, toolkit::isfinite;

template <class T>
struct Limits {
  using Standard = std::numeric_limits<T>;
  static constexpr T kEpsilon = Standard::epsilon();
  static constexpr T kLog2 = T(0.6931471805599453), kHalfPi = T(1.5707963267948966);
  // Between these two, a sum of parts neither overflows nor loses digits.
  static constexpr T kTiny = Standard::min() / kEpsilon, kHuge = Standard::max() / 16;
  // The exponential of more than this may overflow.
  static constexpr T kGreatestExponent = (Standard::max_exponent - 1) * kLog2;
};

template <class T>
OPSMITH_FUNCTION bool is_finite(complex<T> z) {
  return isfinite(z.real()) && isfinite(z.imag());
}

template <class T>
OPSMITH_FUNCTION T larger_part(complex<T> z) {
  return toolkit::fmax(fabs(z.real()), fabs(z.imag()));
}

// An even power of 2, by which a product is exact and lies in the safe range.
template <class T>
OPSMITH_FUNCTION T safe_scale(complex<T> z) {
  using L = Limits<T>;
  const T size = larger_part(z);
  return size > L::kHuge ? T(1) / 16 : size < L::kTiny ? 1 / (L::kEpsilon * L::kEpsilon) : T(1);
}

// `share * exp(x + iy)`, where exp(x) alone might overflow.
template <class T>
OPSMITH_FUNCTION complex<T> large_exp(T x, T y, T share) {
  const T root = toolkit::exp(x / 4), sine = toolkit::sin(y);
  return {toolkit::cos(y) * root * root * root * (share * root),
          sine == 0 ? sine : sine * root * root * root * (share * root)};
}

template <class T>
OPSMITH_FUNCTION complex<T> times_i(complex<T> z) {
  return {-z.imag(), z.real()};
}

template <class T>
OPSMITH_FUNCTION complex<T> over_i(complex<T> z) {
  return {z.imag(), -z.real()};
}

template <class T>
OPSMITH_FUNCTION complex<T> times_power_of_2(complex<T> z, int exponent) {
  return {toolkit::scalbn(z.real(), exponent), toolkit::scalbn(z.imag(), exponent)};
}

// Both are brought near 1 first, where CUDA's quotient does that only for the divisor.
template <class T>
OPSMITH_FUNCTION complex<T> divide(complex<T> a, complex<T> b) {
  if (!is_finite(a) || !is_finite(b) || a == T(0) || b == T(0)) return toolkit::operator/(a, b);
  const int above = toolkit::ilogb(larger_part(a)), below = toolkit::ilogb(larger_part(b));
  a = times_power_of_2(a, -above), b = times_power_of_2(b, -below);
  const complex<T> product(a.real() * b.real() + a.imag() * b.imag(),
                           a.imag() * b.real() - a.real() * b.imag());
  return times_power_of_2(product / (b.real() * b.real() + b.imag() * b.imag()), above - below);
}

template <class T>
OPSMITH_FUNCTION complex<T> sqrt(complex<T> z) {
  if (!is_finite(z)) return toolkit::sqrt(z);
  if (z == T(0)) return {0, z.imag()};
  const T scale = safe_scale(z), x = z.real() * scale, y = z.imag() * scale;
  const T larger = toolkit::sqrt((fabs(x) + toolkit::hypot(x, y)) / 2) / toolkit::sqrt(scale);
  const T smaller = fabs(z.imag()) / (2 * larger);
  return {x < 0 ? smaller : larger, copysign(x < 0 ? larger : smaller, y)};
}

template <class T>
OPSMITH_FUNCTION complex<T> exp(complex<T> z) {
  const T x = z.real(), y = z.imag();
  if (!is_finite(z) || x < Limits<T>::kGreatestExponent) return toolkit::exp(z);
  return large_exp(x, y, T(1));
}

template <class T>
OPSMITH_FUNCTION complex<T> log(complex<T> z) {
  if (!is_finite(z)) return toolkit::log(z);
  const T larger = larger_part(z), angle = toolkit::atan2(z.imag(), z.real());
  if (larger > T(0.5) && larger < 2) {
    const T smaller = toolkit::fmin(fabs(z.real()), fabs(z.imag()));
    return {toolkit::log1p((larger - 1) * (larger + 1) + smaller * smaller) / 2, angle};
  }
  const T scale = safe_scale(z);
  return {toolkit::log(toolkit::abs(z * scale)) - toolkit::log(scale), angle};
}

template <class T>
OPSMITH_FUNCTION complex<T> pow(complex<T> base, complex<T> exponent) {
  return complex_maths::exp(exponent * complex_maths::log(base));
}

// For a large x, these two are half of one exponential, since the other is too small to count.
template <class T>
OPSMITH_FUNCTION complex<T> cosh(complex<T> z) {
  const T x = z.real(), y = z.imag();
  if (!is_finite(z) || fabs(x) < Limits<T>::kGreatestExponent) return toolkit::cosh(z);
  return large_exp(fabs(x), x < 0 ? -y : y, T(0.5));
}

template <class T>
OPSMITH_FUNCTION complex<T> sinh(complex<T> z) {
  const T x = z.real(), y = z.imag();
  if (!is_finite(z) || fabs(x) < Limits<T>::kGreatestExponent) return toolkit::sinh(z);
  return x < 0 ? -large_exp(-x, -y, T(0.5)) : large_exp(x, y, T(0.5));
}

// The formula of Kahan's "Branch cuts for complex elementary functions", which has no difference.
template <class T>
OPSMITH_FUNCTION complex<T> tanh(complex<T> z) {
  const T x = z.real(), y = z.imag();
  if (x == 0) return {x, toolkit::tan(y)};
  if (!is_finite(z)) return toolkit::tanh(z);
  if (fabs(x) > 20)
    return {copysign(T(1), x), 4 * toolkit::sin(y) * toolkit::cos(y) * toolkit::exp(-2 * fabs(x))};
  const T t = toolkit::tan(y), s = toolkit::sinh(x), secant_squared = 1 + t * t;
  const T divisor = 1 + secant_squared * s * s;
  return {secant_squared * toolkit::sqrt(1 + s * s) * s / divisor, t / divisor};
}

template <class T>
OPSMITH_FUNCTION complex<T> atanh(complex<T> z) {
  using L = Limits<T>;
  if (!is_finite(z)) return toolkit::atanh(z);
  if (larger_part(z) > 1 / L::kEpsilon) {
    const T half = toolkit::abs(z / T(2));
    return {z.real() / half / half / 4, copysign(L::kHalfPi, z.imag())};
  }
  const T x = fabs(z.real()), y = z.imag();
  // At the branch point, the square of y may underflow.
  const T size = x == 1 && fabs(y) < L::kEpsilon
                     ? (L::kLog2 - toolkit::log(fabs(y))) / 2
                     : toolkit::log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
  return {copysign(size, z.real()), toolkit::atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2};
}

// Kahan's formulas, which take the two square roots apart and so cancel nowhere. `height` is the
// imaginary part of the arc sine, and the negative of that of the arc cosine.
template <class T>
struct Arcs {
  T sine, cosine, height;
};

template <class T>
OPSMITH_FUNCTION Arcs<T> arcs(complex<T> z) {
  if (larger_part(z) > 1 / Limits<T>::kEpsilon) {
    const T height = copysign(complex_maths::log(z).real() + Limits<T>::kLog2, z.imag());
    return {toolkit::atan2(z.real(), fabs(z.imag())), toolkit::atan2(fabs(z.imag()), z.real()),
            height};
  }
  const complex<T> a = complex_maths::sqrt(complex<T>(1 - z.real(), -z.imag()));
  const complex<T> b = complex_maths::sqrt(complex<T>(1 + z.real(), z.imag()));
  return {toolkit::atan2(z.real(), a.real() * b.real() - a.imag() * b.imag()),
          2 * toolkit::atan2(a.real(), b.real()),
          toolkit::asinh(a.real() * b.imag() - a.imag() * b.real())};
}

template <class T>
OPSMITH_FUNCTION complex<T> asin(complex<T> z) {
  if (!is_finite(z)) return toolkit::asin(z);
  const Arcs<T> found = arcs(z);
  return {found.sine, found.height};
}

template <class T>
OPSMITH_FUNCTION complex<T> acos(complex<T> z) {
  if (!is_finite(z)) return toolkit::acos(z);
  const Arcs<T> found = arcs(z);
  return {found.cosine, -found.height};
}

template <class T>
OPSMITH_FUNCTION complex<T> acosh(complex<T> z) {
  // C17 fixes this angle, which the toolkit leaves NaN.
  if (z.real() == 0 && z.imag() != z.imag()) return {z.imag(), T(1.5707963267948966)};
  if (!is_finite(z)) return toolkit::acosh(z);
  const Arcs<T> found = arcs(z);
  return {fabs(found.height), copysign(found.cosine, z.imag())};
}

}  // namespace opsmith::complex_maths

// These are no templates, so that a call prefers them to the toolkit's.
#define OPSMITH_COMPLEX_OVERLOADS(C)                                                \
  namespace opsmith {                                                               \
  OPSMITH_FUNCTION C operator/(C a, C b) { return complex_maths::divide(a, b); }    \
  namespace mathlib {                                                               \
  OPSMITH_FUNCTION C sqrt(C z) { return complex_maths::sqrt(z); }                   \
  OPSMITH_FUNCTION C exp(C z) { return complex_maths::exp(z); }                     \
  OPSMITH_FUNCTION C log(C z) { return complex_maths::log(z); }                     \
  OPSMITH_FUNCTION C pow(C a, C b) { return complex_maths::pow(a, b); }             \
  OPSMITH_FUNCTION C tanh(C z) { return complex_maths::tanh(z); }                   \
  OPSMITH_FUNCTION C sinh(C z) { return complex_maths::sinh(z); }                   \
  OPSMITH_FUNCTION C cosh(C z) { return complex_maths::cosh(z); }                   \
  OPSMITH_FUNCTION C atanh(C z) { return complex_maths::atanh(z); }                 \
  OPSMITH_FUNCTION C asin(C z) { return complex_maths::asin(z); }                   \
  OPSMITH_FUNCTION C acos(C z) { return complex_maths::acos(z); }                   \
  OPSMITH_FUNCTION C acosh(C z) { return complex_maths::acosh(z); }                 \
  OPSMITH_FUNCTION C asinh(C z) { return over_i(complex_maths::asin(times_i(z))); } \
  OPSMITH_FUNCTION C cos(C z) { return complex_maths::cosh(times_i(z)); }           \
  OPSMITH_FUNCTION C sin(C z) { return over_i(complex_maths::sinh(times_i(z))); }   \
  OPSMITH_FUNCTION C tan(C z) { return over_i(complex_maths::tanh(times_i(z))); }   \
  OPSMITH_FUNCTION C atan(C z) { return over_i(complex_maths::atanh(times_i(z))); } \
  }                                                                                 \
  }

namespace opsmith::mathlib {
using namespace toolkit;
using complex_maths::times_i, complex_maths::over_i;
using toolkit::asin, toolkit::acos;
using toolkit::sinh, toolkit::cosh, toolkit::asinh, toolkit::acosh, toolkit::atanh;
using toolkit::sqrt, toolkit::exp, toolkit::log, toolkit::pow;
using toolkit::tanh, toolkit::cos, toolkit::sin, toolkit::tan, toolkit::atan;
}  // namespace opsmith::mathlib

OPSMITH_COMPLEX_OVERLOADS(toolkit::complex<float>)
OPSMITH_COMPLEX_OVERLOADS(toolkit::complex<double>)
#undef OPSMITH_COMPLEX_OVERLOADS
