// sin and cos, from |x| = n pi/2 + r with |r| <= pi/4.

namespace maths {

// pi/2 as sums. The first double is short enough that its product with n is exact.
inline constexpr float kHalfPiFloat[] = {1.5707964f, -4.371139e-08f, -1.7151245e-15f};
inline constexpr double kHalfPiDouble[] = {1.5707963267341256, 6.077100506506192e-11};

// Beyond this, those sums are too short for the x that lie nearest to multiples of pi/2.
inline constexpr float kReductionLimit = 0x1p16f;

// sin r = r + r^3 kSin(r^2), and cos r = 1 + r^2 kCos(r^2).
inline constexpr float kSin[] = {-0.16666654f, 0.008332098f, -0.00019506023f};
inline constexpr float kCos[] = {-0.5f, 0.041666646f, -0.0013887291f, 2.4428646e-05f};

inline Vec<float> subtract_quadrants(Vec<float> x, Vec<float> n) {
  if constexpr (kHasFma) {
    return fma(n, -kHalfPiFloat[2], fma(n, -kHalfPiFloat[1], fma(n, -kHalfPiFloat[0], x)));
  } else {
    typedef double Wide __attribute__((vector_size(2 * OPSMITH_VECTOR_BYTES)));
    const Wide wide_n = __builtin_convertvector(n, Wide);
    const Wide r = __builtin_convertvector(x, Wide) - wide_n * kHalfPiDouble[0];
    return __builtin_convertvector(r - wide_n * kHalfPiDouble[1], Vec<float>);
  }
}

template <bool kCosine>
[[gnu::noinline, gnu::cold]] Vec<float> patch_huge_angles(Vec<float> x, Vec<float> result) {
  for (int i = 0; i < kLanes<float>; ++i) {
    const double angle = x[i];
    if (std::fabs(angle) > kReductionLimit)
      result[i] = float(kCosine ? std::cos(angle) : std::sin(angle));
  }
  return result;
}

template <bool kCosine>
inline Vec<float> sin_or_cos(Vec<float> x) {
  using V = Vec<float>;
  const V a = magnitude(x);
  const V shifted = fma(a, 2 * std::numbers::inv_pi_v<float>, splat(kRounder<V>));
  const V r = subtract_quadrants(a, shifted - kRounder<V>);
  const V square = r * r;
  const V sine = fma(r * square, polynomial(square, kSin), r);
  const V cosine = fma(square, polynomial(square, kCos), splat(1.0f));
  // The cosine is the sine, one quadrant on.
  const auto quadrant = Bits<V>(shifted) + unsigned{kCosine};
  const auto sign = ((quadrant << 30) ^ (kCosine ? Bits<V>{} : Bits<V>(x))) & 0x80000000;
  const V result = V(Bits<V>((quadrant & 1) == 0 ? sine : cosine) ^ sign);
  return any_above(a, kReductionLimit) ? patch_huge_angles<kCosine>(x, result) : result;
}

inline Vec<float> sin(Vec<float> x) { return sin_or_cos<false>(x); }
inline Vec<float> cos(Vec<float> x) { return sin_or_cos<true>(x); }

}  // namespace maths
