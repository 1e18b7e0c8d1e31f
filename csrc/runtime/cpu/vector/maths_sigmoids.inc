// The S-shaped functions: sigmoid, tanh and erf.

namespace maths {

// e^-|x| cannot overflow, so results that are subnormal survive. Writing 1 / (1 + e) as
// 1 - e / (1 + e) confines the rounding of the sum to the smaller term.
template <class V>
inline V logistic(V x) {
  const V e = exp(-magnitude(x));
  const V numerator = x < 0 ? e : constant<V>(1);
  return fma(-numerator, e / (1 + e), numerator);
}

inline Vec<float> sigmoid(Vec<float> x) { return logistic(x); }
inline Vec<double> sigmoid(Vec<double> x) { return logistic(x); }

// tanh x = x + x^3 p(x^2) for |x| < 3/4, where the formula with exp would cancel.
inline constexpr float kTanhFloat[] = {-0.33333316f, 0.13332723f,   -0.0538949f,
                                       0.02145935f,  -0.007668603f, 0.0017435513f};
inline constexpr double kTanhDouble[] = {
    -0.3333333333333327,    0.133333333333244,     -0.05396825396381431,   0.02186948842484178,
    -0.008863233879466676,  0.003592112256172179,  -0.0014557319596338325, 0.0005895621959313705,
    -0.0002376269166628997, 9.345445942485251e-05, -3.362951328838324e-05, 9.500257526929386e-06,
    -1.487850260299785e-06};

template <class V, int N>
inline V tanh_by_exp(V x, const Element<V> (&p)[N]) {
  const V a = at_most(magnitude(x), 20);
  const V near = fma(a * a * a, polynomial(a * a, p), a);
  return with_sign_of(x, a < 0.75f ? near : 1 - 2 / (exp(a + a) + 1));
}

inline Vec<double> tanh(Vec<double> x) { return tanh_by_exp(x, kTanhDouble); }

#if OPSMITH_VECTOR_BYTES == 64

// 32 pieces, each a quartic in the distance from its centre.
// clang-format off
inline constexpr float kTanhCentre[] = {
    1.4677734f, 1.7324219f, 1.9697266f, 2.2192383f, 2.482666f, 2.7092285f, 2.9560547f, 3.2036133f,
    3.6074219f, 4.0810547f, 4.5668945f, 5.120117f, 5.5722656f, 6.0791016f, 6.5927734f, 7.0966797f,
    7.859375f, 8.78125f, 0.0f, 0.060424805f, 0.12652588f, 0.1899414f, 0.2532959f, 0.31573486f,
    0.40197754f, 0.5284424f, 0.6488037f, 0.7811279f, 0.90112305f, 1.0274658f, 1.1628418f,
    1.2746582f};
inline constexpr float kTanhPower0[] = {
    0.89915186f, 0.9393415f, 0.96182513f, 0.97664803f, 0.9861454f, 0.9911712f, 0.99460167f,
    0.99670625f, 0.9985299f, 0.99942964f, 0.9997841f, 0.9999286f, 0.9999711f, 0.9999895f,
    0.99999624f, 0.9999986f, 0.9999997f, 0.99999994f, 0.0f, 0.06035137f, 0.125855f, 0.18768968f,
    0.24801435f, 0.3056453f, 0.38163975f, 0.48418954f, 0.5708641f, 0.65335363f, 0.71684426f,
    0.77289f, 0.82196385f, 0.85505515f};
inline constexpr float kTanhPower1[] = {
    0.19152625f, 0.11763734f, 0.07489205f, 0.046158306f, 0.027517091f, 0.017579542f, 0.010767434f,
    0.0065766033f, 0.002937552f, 0.0011402103f, 0.00043166775f, 0.00014278592f, 5.7805497e-05f,
    2.097703e-05f, 7.508909e-06f, 2.740927e-06f, 5.946867e-07f, 8.333347e-08f, 1.0f, 0.9963577f,
    0.9841605f, 0.9647726f, 0.93848884f, 0.9065809f, 0.85435104f, 0.7655606f, 0.67411447f,
    0.57312936f, 0.48613456f, 0.4026413f, 0.32437554f, 0.26888075f};
inline constexpr float kTanhPower2[] = {
    -0.17221153f, -0.11050021f, -0.07203323f, -0.045080446f, -0.027134553f, -0.0174252f,
    -0.010710071f, -0.006555546f, -0.0029326885f, -0.0011399854f, -0.00043185116f, -0.00014270778f,
    -5.7807163e-05f, -2.0976493e-05f, -7.5087405e-06f, -2.7256258e-06f, -5.970985e-07f,
    9.17737e-08f, 7.620415e-07f, -0.060132187f, -0.1238611f, -0.18107706f, -0.23275857f,
    -0.2770923f, -0.32605404f, -0.3706751f, -0.38482338f, -0.3744557f, -0.34847915f, -0.3111958f,
    -0.2666274f, -0.22990665f};
inline constexpr float kTanhPower3[] = {
    0.09092018f, 0.06464781f, 0.044412713f, 0.028722163f, 0.017641043f, 0.0114490595f,
    0.0070863906f, 0.0043557445f, 0.0019798013f, 0.0007705428f, 0.00029176293f, 9.659242e-05f,
    3.9130628e-05f, 1.4204337e-05f, 5.0854073e-06f, 1.8548611e-06f, 4.233614e-07f, 1.5241649e-07f,
    -0.33347967f, -0.32834268f, -0.3123223f, -0.2875237f, -0.2549871f, -0.21742064f, -0.16030501f,
    -0.07587071f, -0.0052866293f, 0.05329179f, 0.08749916f, 0.106100045f, 0.110910304f,
    0.10688113f};
inline constexpr float kTanhPower4[] = {
    -0.024264982f, -0.023977749f, -0.018634994f, -0.012976031f, -0.008474058f, -0.0054349373f,
    -0.0033919541f, -0.0020915074f, -0.001001257f, -0.00037486097f, -0.00013899698f, -5.022878e-05f,
    -1.917253e-05f, -7.0190326e-06f, -2.5409065e-06f, -1.1249736e-06f, -2.0608353e-07f,
    -6.213303e-07f, 0.008030412f, 0.040956266f, 0.07988025f, 0.11285779f, 0.14054617f, 0.1588713f,
    0.16957039f, 0.15954204f, 0.12932515f, 0.0897416f, 0.052020065f, 0.021022866f, -0.0013851882f,
    -0.015232351f};
// clang-format on

// Two bits of the exponent and three of the fraction of |x| + 21/32 choose the piece, so the pieces
// widen as tanh flattens. The last ends at 9.34, and gives exactly 1 at 9.25.
inline Vec<float> tanh(Vec<float> x) {
  const auto a = at_most(magnitude(x), 9.25f);
  const auto piece = Vec<std::uint32_t>(a + 21.0f / 32) >> 20;
  const auto d = a - look_up(kTanhCentre, piece);
  auto sum = fma(look_up(kTanhPower4, piece), d, look_up(kTanhPower3, piece));
  sum = fma(sum, d, look_up(kTanhPower2, piece));
  sum = fma(sum, d, look_up(kTanhPower1, piece));
  return with_sign_of(x, fma(sum, d, look_up(kTanhPower0, piece)));
}

#else

inline Vec<float> tanh(Vec<float> x) { return tanh_by_exp(x, kTanhFloat); }

#endif

// erf x = x + x kErfNear(x^2) up to 1, and 1 - e^kErfFar(x - 1) up to 4, where it rounds to 1.
inline constexpr float kErfNear[] = {0.12837917f,  -0.3761263f,    0.11283618f,  -0.026855124f,
                                     0.005190726f, -0.0008030654f, 7.919902e-05f};
inline constexpr float kErfFar[] = {-1.8496056f, -2.6389654f,    -0.84313035f,  -0.041461717f,
                                    0.00983396f, -0.0017888192f, 0.00017669967f};

inline Vec<float> erf(Vec<float> x) {
  const auto a = at_most(magnitude(x), 4.0f);
  const auto near = fma(a, polynomial(a * a, kErfNear), a);
  return with_sign_of(x, a < 1 ? near : 1 - exp(polynomial(a - 1, kErfFar)));
}

}  // namespace maths
