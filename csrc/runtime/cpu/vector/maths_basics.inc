// The steps that the elementary functions share. V is Vec<float> or Vec<double>.

namespace maths {

template <class V>
using Element = std::remove_cvref_t<decltype(std::declval<V>()[0])>;

template <class V>
inline constexpr bool kIsFloat = sizeof(Element<V>) == 4;

template <class V>
using Bits = Vec<std::conditional_t<kIsFloat<V>, std::uint32_t, std::uint64_t>>;

template <class V>
inline constexpr int kFractionBits = kIsFloat<V> ? 23 : 52;

template <class V>
inline constexpr int kExponentBias = kIsFloat<V> ? 127 : 1023;

// Adding this to a small number rounds it to an integer, which the low bits of the sum then hold.
template <class V>
inline constexpr Element<V> kRounder = kIsFloat<V> ? 0x1.8p23 : 0x1.8p52;

#if OPSMITH_VECTOR_BYTES == 64
// The unmasked forms of many intrinsics set off GCC 12's warning of uninitialised variables.
inline constexpr __mmask16 kAll16 = 0xffff;
inline constexpr __mmask8 kAll8 = 0xff;
#endif

template <class V>
inline V constant(Element<V> value) {
  return splat(value);
}

#if OPSMITH_VECTOR_BYTES > 16 || defined(__aarch64__)
inline constexpr bool kHasFma = true;
#else
inline constexpr bool kHasFma = false;
#endif

// a * b + c, rounded once if kHasFma and twice otherwise.
template <class V>
inline V fma(V a, V b, V c) {
#if OPSMITH_VECTOR_BYTES == 64
  if constexpr (kIsFloat<V>)
    return _mm512_fmadd_ps(a, b, c);
  else
    return _mm512_fmadd_pd(a, b, c);
#elif OPSMITH_VECTOR_BYTES == 32
  if constexpr (kIsFloat<V>)
    return _mm256_fmadd_ps(a, b, c);
  else
    return _mm256_fmadd_pd(a, b, c);
#elif defined(__aarch64__)
  if constexpr (kIsFloat<V>)
    return V(vfmaq_f32(float32x4_t(c), float32x4_t(a), float32x4_t(b)));
  else
    return V(vfmaq_f64(float64x2_t(c), float64x2_t(a), float64x2_t(b)));
#else
  return a * b + c;
#endif
}

template <class V>
inline V fma(V a, Element<V> b, V c) {
  return fma(a, splat(b), c);
}

// The coefficients start with the constant term.
template <class V, int N>
inline V polynomial(V x, const Element<V> (&coefficients)[N]) {
  V sum = splat(coefficients[N - 1]);
#pragma GCC unroll 16
  for (int i = N - 2; i >= 0; --i) sum = fma(sum, x, splat(coefficients[i]));
  return sum;
}

// These two let NaN through. GCC compiles the portable form to a comparison and a blend.
template <class V>
inline V at_most(V x, Element<V> limit) {
#if OPSMITH_VECTOR_BYTES == 64
  if constexpr (kIsFloat<V>) return _mm512_maskz_min_ps(kAll16, splat(limit), x);
#elif OPSMITH_VECTOR_BYTES == 32
  if constexpr (kIsFloat<V>) return _mm256_min_ps(splat(limit), x);
#elif defined(__x86_64__)
  if constexpr (kIsFloat<V>) return _mm_min_ps(splat(limit), x);
#endif
  return limit < x ? splat(limit) : x;
}

template <class V>
inline V at_least(V x, Element<V> limit) {
#if OPSMITH_VECTOR_BYTES == 64
  if constexpr (kIsFloat<V>) return _mm512_maskz_max_ps(kAll16, splat(limit), x);
#elif OPSMITH_VECTOR_BYTES == 32
  if constexpr (kIsFloat<V>) return _mm256_max_ps(splat(limit), x);
#elif defined(__x86_64__)
  if constexpr (kIsFloat<V>) return _mm_max_ps(splat(limit), x);
#endif
  return limit > x ? splat(limit) : x;
}

template <class V>
inline V magnitude(V x) {
  return V(Bits<V>(x) & ~Bits<V>(constant<V>(-0.0)));
}

// The sign bit of `positive` must be clear.
template <class V>
inline V with_sign_of(V x, V positive) {
  return V(Bits<V>(positive) | (Bits<V>(x) & Bits<V>(constant<V>(-0.0))));
}

// Whether any lane of x exceeds `limit`.
inline bool any_above(Vec<float> x, float limit) {
#if OPSMITH_VECTOR_BYTES == 64
  return _mm512_cmp_ps_mask(x, splat(limit), _CMP_GT_OQ);
#elif OPSMITH_VECTOR_BYTES == 32
  return _mm256_movemask_ps(__m256(x > limit));
#else
  const auto halves = Vec<std::uint64_t>(x > limit);
  return halves[0] | halves[1];
#endif
}

// x * 2^n for an integer n, with |n| at most twice the greatest exponent less 2.
template <class V>
inline V scale(V x, V n) {
#if OPSMITH_VECTOR_BYTES == 64
  if constexpr (kIsFloat<V>)
    return _mm512_maskz_scalef_ps(kAll16, x, n);
  else
    return _mm512_maskz_scalef_pd(kAll8, x, n);
#else
  // 2^n itself may be out of range, so it is applied as two factors.
  const auto exponents = Bits<V>(n + (kRounder<V> + 2 * kExponentBias<V>));
  const auto first = exponents >> 1 << kFractionBits<V>;
  return x * V(first) * V((exponents << kFractionBits<V>)-first);
#endif
}

#if OPSMITH_VECTOR_BYTES == 64
inline Vec<float> sqrt(Vec<float> x) { return _mm512_maskz_sqrt_ps(kAll16, x); }
#elif OPSMITH_VECTOR_BYTES == 32
inline Vec<float> sqrt(Vec<float> x) { return _mm256_sqrt_ps(x); }
#elif defined(__x86_64__)
inline Vec<float> sqrt(Vec<float> x) { return _mm_sqrt_ps(x); }
#else
inline Vec<float> sqrt(Vec<float> x) {
  return Vec<float>{std::sqrt(x[0]), std::sqrt(x[1]), std::sqrt(x[2]), std::sqrt(x[3])};
}
#endif

#if OPSMITH_VECTOR_BYTES == 64
// Only the low bits of each index count.
inline Vec<float> look_up(const float (&table)[32], Vec<std::uint32_t> index) {
  return _mm512_permutex2var_ps(load(table), __m512i(index), load(table + 16));
}

inline Vec<double> look_up(const double (&table)[16], Vec<std::uint64_t> index) {
  return _mm512_permutex2var_pd(load(table), __m512i(index), load(table + 8));
}
#endif

// ln 2 as a sum. The first part is short enough that its product with any exponent is exact.
inline constexpr float kLn2Float[] = {0.69314575f, 1.4286068e-06f};
inline constexpr double kLn2Double[] = {0.6931471805598903, 5.497923018708371e-14};

}  // namespace maths
