// exp and expm1, from x = n ln 2 + r.

namespace maths {

// x / ln 2, to the nearest integer.
template <class V>
inline V count_of_ln2(V x) {
  return fma(x, std::numbers::log2e_v<Element<V>>, splat(kRounder<V>)) - kRounder<V>;
}

#if OPSMITH_VECTOR_BYTES == 64

// 2^(i / size).
// clang-format off
inline constexpr float kPowersFloat[] = {
    1.0f, 1.0218972f, 1.0442737f, 1.0671405f, 1.0905077f, 1.1143868f, 1.1387886f, 1.1637249f,
    1.1892071f, 1.2152474f, 1.2418578f, 1.269051f, 1.2968396f, 1.3252367f, 1.3542556f, 1.38391f,
    1.4142135f, 1.4451808f, 1.4768262f, 1.5091645f, 1.5422108f, 1.5759809f, 1.6104903f, 1.6457555f,
    1.6817929f, 1.7186193f, 1.7562522f, 1.7947091f, 1.8340081f, 1.8741677f, 1.9152066f, 1.9571441f};
inline constexpr double kPowersDouble[] = {
    1.0, 1.0442737824274138, 1.0905077326652577, 1.1387886347566916, 1.189207115002721,
    1.241857812073484, 1.2968395546510096, 1.3542555469368927, 1.4142135623730951,
    1.4768261459394993, 1.5422108254079407, 1.6104903319492543, 1.681792830507429,
    1.7562521603732995, 1.8340080864093424, 1.9152065613971474};
// clang-format on

// (e^r - 1) / r for |r| <= ln(2) / (2 size).
inline constexpr float kExpSlopeFloat[] = {1.0000147f, 0.50000405f};
inline constexpr double kExpSlopeDouble[] = {1.0000000000000022,   0.5000000000000004,
                                             0.16666666662856863,  0.04166666666074222,
                                             0.008333496098035168, 0.001388911025465441};

// Here n is a multiple of 1 / size. The table gives 2 to its fraction, and scalef takes its floor.
//
// x needs no upper bound. If it is huge, r is arbitrary, but a polynomial of even degree keeps y
// positive, so scalef overflows. If it is infinite, y is NaN, which scalef also takes to infinity.
template <class V, class T, int kSize, int N>
inline V exp_by_table(V x, const T (&ln2)[2], const T (&powers)[kSize], const T (&slope)[N]) {
  static_assert(N % 2 == 0);
  const V shifted = fma(x, std::numbers::log2e_v<T>, splat(kRounder<V> / kSize));
  const V n = shifted - kRounder<V> / kSize;
  const V r = fma(n, -ln2[1], fma(n, -ln2[0], x));
  const V power = look_up(powers, Bits<V>(shifted));
  const V y = fma(power * r, polynomial(r, slope), power);
  // Masking the lanes that round to zero also spares them scalef's very slow underflow.
  if constexpr (kIsFloat<V>)
    return _mm512_maskz_scalef_ps(_mm512_cmp_ps_mask(x, splat(-104.0f), _CMP_NLT_UQ), y, n);
  else
    return _mm512_maskz_scalef_pd(_mm512_cmp_pd_mask(x, splat(-745.2), _CMP_NLT_UQ), y, n);
}

inline Vec<float> exp(Vec<float> x) {
  return exp_by_table(x, kLn2Float, kPowersFloat, kExpSlopeFloat);
}
inline Vec<double> exp(Vec<double> x) {
  return exp_by_table(x, kLn2Double, kPowersDouble, kExpSlopeDouble);
}

#else

// e^r = 1 + r + r^2 p(r) for |r| <= ln(2) / 2.
inline constexpr float kExpFloat[] = {0.49999988f, 0.16666518f, 0.041669652f, 0.008368951f,
                                      0.0013745041f};
inline constexpr double kExpDouble[] = {
    0.5000000000000013,    0.1666666666666649,     0.04166666666651219,   0.008333333333445587,
    0.0013888888947630991, 0.00019841269610495547, 2.480148945087971e-05, 2.7557494819678554e-06,
    2.763142168600706e-07, 2.5028729317919366e-08};

template <class V, class T, int N>
inline V exp_by_polynomial(V x, const T (&ln2)[2], const T (&p)[N]) {
  // Far beyond overflow and underflow, yet within the range of scale().
  constexpr T kLimit = kIsFloat<V> ? 170 : 1400;
  x = at_least(at_most(x, kLimit), -kLimit);
  const V n = count_of_ln2(x);
  const V r = fma(n, -ln2[1], fma(n, -ln2[0], x));
  return scale(1 + fma(r * r, polynomial(r, p), r), n);
}

inline Vec<float> exp(Vec<float> x) { return exp_by_polynomial(x, kLn2Float, kExpFloat); }
inline Vec<double> exp(Vec<double> x) { return exp_by_polynomial(x, kLn2Double, kExpDouble); }

#endif

// e^r - 1 = r + r^2 p(r) for |r| <= ln(2) / 2, with a small error relative to r.
inline constexpr float kExpm1[] = {0.5f,         0.16666667f,   0.041666478f,
                                   0.008333192f, 0.0013933697f, 0.00019958471f};

// 2^n (1 - 2^-n + r + r^2 p(r)). The terms that can cancel are exact, and are added first.
inline Vec<float> expm1(Vec<float> x) {
  const auto bounded = at_least(at_most(x, 89.0f), -20.0f);
  const auto n = count_of_ln2(bounded);
  const auto r_high = fma(n, -kLn2Float[0], bounded);
  const auto r_low = n * -kLn2Float[1];
  const auto r = r_high + r_low;
  const auto head = 1 - scale(splat(1.0f), -n) + r_high;
  const auto result = scale(head + fma(r * r, polynomial(r, kExpm1), r_low), n);

  return x == 0 ? x : result;
}

}  // namespace maths
