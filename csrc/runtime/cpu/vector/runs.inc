// The sum and the extreme of one contiguous run.

// Joins the lanes, by halves.
template <class T, std::size_t Bytes = sizeof(Vec<T>), class Vector, class Join>
inline T join_lanes(Vector vector, Join join) {
  if constexpr (Bytes == sizeof(T)) {
    return vector[0];
  } else {
    typedef T Half __attribute__((vector_size(Bytes / 2)));
    Half halves[2];
    std::memcpy(halves, &vector, Bytes);
    return join_lanes<T, Bytes / 2>(join(halves[0], halves[1]), join);
  }
}

struct Plus {
  template <class V>
  V operator()(V a, V b) const {
    return a + b;
  }
};

// With a NaN this gives `a`, as the processor's own instruction does.
template <bool Greatest>
struct Better {
  template <class V>
  V operator()(V a, V b) const {
    if constexpr (Greatest) {
      return b > a ? b : a;
    } else {
      return b < a ? b : a;
    }
  }
};

// No lane adds more than 16 values of a run this long, which bounds the rounding error.
template <class T>
inline constexpr std::int64_t kRun = 64 * kLanes<T>;

template <class T>
inline T sum_of_run(const T* data, std::int64_t count) {
  constexpr std::int64_t kStep = kLanes<T>;
  Vec<T> sums[4] = {};
  std::int64_t i = 0;
  for (; i + 4 * kStep <= count; i += 4 * kStep) {
    OPSMITH_UNROLL
    for (int j = 0; j < 4; ++j) {
      sums[j] += load(data + i + j * kStep);
      if (j * sizeof sums[j] % 64 == 0) __builtin_prefetch(data + i + j * kStep + 2048 / sizeof(T));
    }
  }
  for (; i + kStep <= count; i += kStep) sums[0] += load(data + i);
  if (i < count) sums[1] += load_first(data + i, count - i);
  return join_lanes<T>((sums[0] + sums[1]) + (sums[2] + sums[3]), Plus());
}

// The first lane that is set, or the number of lanes.
template <class T, class Mask>
inline std::int64_t first_lane(Mask mask) {
#if OPSMITH_VECTOR_BYTES == 64
  return std::countr_zero<std::uint64_t>(_mm512_movepi8_mask(__m512i(mask))) / sizeof(T);
#elif OPSMITH_VECTOR_BYTES == 32
  return std::countr_zero<std::uint32_t>(_mm256_movemask_epi8(__m256i(mask))) / sizeof(T);
#else
  const auto words = Vec<std::uint64_t>(mask);
  return (words[0] ? std::countr_zero(words[0]) : 64 + std::countr_zero(words[1])) / 8 / sizeof(T);
#endif
}

// The first place of a value, which may be NaN, or `count` if there is none.
template <class T>
inline std::int64_t find_in_run(const T* data, std::int64_t count, T value) {
  for (std::int64_t i = 0; i < count; i += kLanes<T>) {
    const Vec<T> x =
        i + kLanes<T> <= count ? load(data + i) : load_first(data + i, count - i, value);
    const std::int64_t lane = is_nan(value) ? first_lane<T>(x != x) : first_lane<T>(x == value);
    if (lane < kLanes<T>) return i + lane;
  }
  return count;
}

template <bool Greatest, class T>
inline T extreme_of_run(const T* data, std::int64_t count) {
  constexpr std::int64_t kStep = kLanes<T>;
  constexpr T kWorst = reducer::kWorst<T, Greatest>;
  const Better<Greatest> better;
  Vec<T> best[4] = {splat(kWorst), splat(kWorst), splat(kWorst), splat(kWorst)};
  // A sum is the cheapest way to learn that there may be a NaN.
  Vec<T> sums[4] = {};
  std::int64_t i = 0;
  for (; i + 4 * kStep <= count; i += 4 * kStep) {
    OPSMITH_UNROLL
    for (int j = 0; j < 4; ++j) {
      const Vec<T> x = load(data + i + j * kStep);
      best[j] = better(best[j], x);
      if constexpr (Floating<T>) sums[j] += x;
    }
  }
  for (; i < count; i += kStep) {
    const Vec<T> x = i + kStep <= count ? load(data + i) : load_first(data + i, count - i, data[i]);
    best[0] = better(best[0], x);
    if constexpr (Floating<T>) sums[0] += x;
  }
  if constexpr (Floating<T>) {
    const Vec<T> sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    constexpr T kNan = std::numeric_limits<T>::quiet_NaN();
    if (first_lane<T>(sum != sum) < kStep && find_in_run(data, count, kNan) < count) return kNan;
  }
  return join_lanes<T>(better(better(best[0], best[1]), better(best[2], best[3])), better);
}
