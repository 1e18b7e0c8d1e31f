// Logarithms, from x = 2^n (1 + f) with -1/4 <= f < 1/2.

namespace maths {

// For zero, infinity, NaN and negative numbers, n + f is the logarithm, and f is finite or NaN.
template <class V>
struct Factors {
  V n, f;
};

template <class V>
inline Factors<V> factorise(V x) {
#if OPSMITH_VECTOR_BYTES == 64
  if constexpr (kIsFloat<V>) {
    const V m = _mm512_maskz_getmant_ps(kAll16, x, _MM_MANT_NORM_p75_1p5, _MM_MANT_SIGN_nan);
    return {_mm512_maskz_getexp_ps(kAll16, x) - _mm512_maskz_getexp_ps(kAll16, m), m - 1};
  } else {
    const V m = _mm512_maskz_getmant_pd(kAll8, x, _MM_MANT_NORM_p75_1p5, _MM_MANT_SIGN_nan);
    return {_mm512_maskz_getexp_pd(kAll8, x) - _mm512_maskz_getexp_pd(kAll8, m), m - 1};
  }
#else
  using Limits = std::numeric_limits<Element<V> >;
  const auto subnormal = x < Limits::min();
  const auto bits = Bits<V>(subnormal ? x * Element<V>(0x1p64) : x);
  // The addition carries into the exponent if the significand is 1.5 or more.
  const auto one = Bits<V>(constant<V>(1));
  const auto exponent = (bits + (one - Bits<V>(constant<V>(0.75)))) >> kFractionBits<V>;
  const V m = V(bits + one - (exponent << kFractionBits<V>));
  const V origin = splat(kRounder<V> + kExponentBias<V>);
  const V n = V(exponent | Bits<V>(splat(kRounder<V>))) - (subnormal ? origin + 64 : origin);
  const V special = x == 0 ? splat(-Limits::infinity()) : x < 0 ? splat(Limits::quiet_NaN()) : x;
  const auto ordinary = (x > 0) & (x < Limits::infinity());
  return {ordinary ? n : special, m - 1};
#endif
}

inline constexpr float kLogFloat[] = {-0.5f,        0.33333457f,  -0.25000125f,
                                      0.19990613f,  -0.16645999f, 0.14478987f,
                                      -0.13174164f, 0.1048792f,   -0.04522251f};
inline constexpr double kLogDouble[] = {
    0.666666666666666,   0.40000000000056374, 0.2857142855593738,  0.22222224281824615,
    0.18181666838422317, 0.15391078678688286, 0.13174179597393026, 0.13839010453126505};

// ln(1 + f) - f.
inline Vec<float> log_tail(Vec<float> f) { return f * f * polynomial(f, kLogFloat); }

// ln(1 + f) = 2 atanh(s), whose series is under half as long, and 2s = f - sf.
inline Vec<double> log_tail(Vec<double> f) {
  const auto s = f / (2 + f);
  return s * fma(s * s, polynomial(s * s, kLogDouble), -f);
}

// Both parts of ln 2 are positive, so an infinite n gives an infinite result.
template <class V>
inline V log_of_factors(V n, V f, const Element<V> (&ln2)[2]) {
  return fma(n, ln2[0], f + fma(n, ln2[1], log_tail(f)));
}

inline Vec<float> log(Vec<float> x) {
  const auto [n, f] = factorise(x);
  return log_of_factors(n, f, kLn2Float);
}

inline Vec<double> log(Vec<double> x) {
  const auto [n, f] = factorise(x);
  return log_of_factors(n, f, kLn2Double);
}

// Taking f out of f log2(e) leaves a smaller product to round.
inline Vec<float> log2(Vec<float> x) {
  const auto [n, f] = factorise(x);
  const auto tail = log_tail(f) * std::numbers::log2e_v<float>;
  return (n + f) + fma(f, float(std::numbers::log2e - 1), tail);
}

// 1 + x is rounded, so it only chooses n, and f comes from x itself.
inline Vec<float> log1p(Vec<float> x) {
  const auto [n, rough] = factorise(1 + x);
  const auto f = scale(x, -n) + (scale(splat(1.0f), -n) - 1);
  // If n is large the rounding does not matter, and n may be outside the range of scale().
  const auto result = log_of_factors(n, magnitude(n) < 64 ? f : rough, kLn2Float);
  return x == 0 ? x : result;
}

}  // namespace maths
