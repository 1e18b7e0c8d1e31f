// exp and expm1, from x = n ln 2 + r and e^r = 1 + r + r^2 p(r).

namespace maths {

// p for |r| <= ln(2) / 2.
inline constexpr float kExpFloat[] = {0.49999988f, 0.16666518f, 0.041669652f, 0.008368951f,
                                      0.0013745041f};
inline constexpr double kExpDouble[] = {
    0.5000000000000013,    0.1666666666666649,     0.04166666666651219,   0.008333333333445587,
    0.0013888888947630991, 0.00019841269610495547, 2.480148945087971e-05, 2.7557494819678554e-06,
    2.763142168600706e-07, 2.5028729317919366e-08};
inline constexpr float kExpm1[] = {0.5f,         0.16666667f,   0.041666478f,
                                   0.008333192f, 0.0013933697f, 0.00019958471f};

template <class V>
inline V nearest_multiple_of_ln2(V x) {
  return fma(x, std::numbers::log2e_v<Element<V>>, splat(kRounder<V>)) - kRounder<V>;
}

// `limit` lies beyond overflow and underflow, and within the range of scale().
template <class V, class T, int N>
inline V exp_by_polynomial(V x, T limit, const T (&ln2)[2], const T (&p)[N]) {
  x = at_least(at_most(x, limit), -limit);
  const V n = nearest_multiple_of_ln2(x);
  const V r = fma(n, -ln2[1], fma(n, -ln2[0], x));
  return scale(1 + fma(r * r, polynomial(r, p), r), n);
}

#if OPSMITH_VECTOR_BYTES == 64

// p for |r| <= ln(2) / 32, and 2^(i / 16).
inline constexpr float kExpNarrow[] = {0.50001633f, 0.16666852f};
inline constexpr float kExpSixteenths[] = {
    1.0f,       1.0442737f, 1.0905077f, 1.1387886f, 1.1892071f, 1.2418578f, 1.2968396f, 1.3542556f,
    1.4142135f, 1.4768262f, 1.5422108f, 1.6104903f, 1.6817929f, 1.7562522f, 1.8340081f, 1.9152066f};

// Here n is a multiple of 1/16. A table gives 2 to its fraction, and scale() takes its floor.
inline Vec<float> exp(Vec<float> x) {
  constexpr float kSixteenthRounder = kRounder<Vec<float>> / 16;
  constexpr float kLn2 = std::numbers::ln2_v<float>;
  constexpr int kLesserMagnitude = 2;
  const auto shifted = fma(x, std::numbers::log2e_v<float>, splat(kSixteenthRounder));
  const auto n = shifted - kSixteenthRounder;
  auto r = fma(n, float(kLn2 - std::numbers::ln2), fma(n, -kLn2, x));
  // If x is huge or NaN, n alone decides the result, provided that e^r stays finite and positive.
  // Bounding r takes one instruction, where bounding x and keeping NaN takes two.
  r = _mm512_maskz_range_ps(kAll16, r, splat(0.5f), kLesserMagnitude);
  const Vec<float> power =
      _mm512_maskz_permutexvar_ps(kAll16, __m512i(shifted), load(kExpSixteenths));
  return scale(fma(power * r, fma(polynomial(r, kExpNarrow), r, splat(1.0f)), power), n);
}

#else

inline Vec<float> exp(Vec<float> x) { return exp_by_polynomial(x, 170.0f, kLn2Float, kExpFloat); }

#endif

inline Vec<double> exp(Vec<double> x) {
  return exp_by_polynomial(x, 1400.0, kLn2Double, kExpDouble);
}

// 2^n (1 - 2^-n + r + r^2 p(r)). The terms that can cancel are exact, and are added first.
inline Vec<float> expm1(Vec<float> x) {
  const auto bounded = at_least(at_most(x, 89.0f), -20.0f);
  const auto n = nearest_multiple_of_ln2(bounded);
  const auto r_high = fma(n, -kLn2Float[0], bounded);
  const auto r_low = n * -kLn2Float[1];
  const auto r = r_high + r_low;
  const auto head = 1 - scale(splat(1.0f), -n) + r_high;
  const auto result = scale(head + fma(r * r, polynomial(r, kExpm1), r_low), n);

  return x == 0 ? x : result;
}

}  // namespace maths
