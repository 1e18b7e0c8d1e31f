// Moves elements between strides, a square of vectors at a time where it can.

// AVX2 shuffles quickly only within each half of a vector, so there a square is four smaller ones.
inline constexpr int kParts = OPSMITH_VECTOR_BYTES == 32 ? 2 : 1;

template <class T, std::size_t... Lane>
inline void interleave(Vec<T> a, Vec<T> b, Vec<T>& low, Vec<T>& high,
                       std::index_sequence<Lane...>) {
  constexpr std::size_t kCount = sizeof...(Lane), kPart = kCount / kParts;
  constexpr auto from = [](std::size_t lane) {
    return lane / kPart * kPart + lane % kPart / 2 + lane % 2 * kCount;
  };
  low = __builtin_shufflevector(a, b, from(Lane)...);
  high = __builtin_shufflevector(a, b, (from(Lane) + kPart / 2)...);
}

// Part `part` of the vector at `first`, and of those that follow it at distances of `step`.
template <class T>
inline Vec<T> load_parts(const char* first, [[maybe_unused]] std::int64_t step,
                         [[maybe_unused]] int part) {
#if OPSMITH_VECTOR_BYTES == 32
  const auto* low = reinterpret_cast<const __m128i_u*>(first) + part;
  const auto* high = reinterpret_cast<const __m128i_u*>(first + step) + part;
  return Vec<T>(_mm256_loadu2_m128i(high, low));
#else
  return load(reinterpret_cast<const T*>(first));
#endif
}

// Each round of interleaving moves one bit of the row's number into the lane's.
template <class T>
inline void transpose_square(char* target, std::int64_t target_step, const char* source,
                             std::int64_t source_step) {
  constexpr int kCount = kLanes<T> / kParts;
  OPSMITH_UNROLL
  for (int part = 0; part < kParts; ++part, target += kCount * target_step) {
    Vec<T> rows[kCount], next[kCount];
    OPSMITH_UNROLL
    for (int i = 0; i < kCount; ++i) {
      rows[i] = load_parts<T>(source + i * source_step, kCount * source_step, part);
      __builtin_prefetch(source + (kLanes<T> + part * kCount + i) * source_step + 63);
    }
    OPSMITH_UNROLL
    for (int round = 1; round < kCount; round *= 2) {
      OPSMITH_UNROLL
      for (int i = 0; i < kCount / 2; ++i) {
        interleave<T>(rows[i], rows[i + kCount / 2], next[2 * i], next[2 * i + 1],
                      std::make_index_sequence<kLanes<T>>());
      }
      OPSMITH_UNROLL
      for (int i = 0; i < kCount; ++i) rows[i] = next[i];
    }
    OPSMITH_UNROLL
    for (int i = 0; i < kCount; ++i) {
      store(reinterpret_cast<T*>(target + i * target_step), rows[i]);
      // Stores to many rows would wait for their lines one by one, and take three times as long.
      __builtin_prefetch(target + i * target_step + OPSMITH_VECTOR_BYTES + 63);
    }
  }
}

// The target has contiguous rows, and the source contiguous columns. Neither is narrower than a
// vector, so a last square may overlap the one before it.
template <class T>
void transpose(Tile target, Tile source, std::int64_t rows, std::int64_t columns) {
  constexpr std::int64_t kCount = kLanes<T>, kSize = sizeof(T);
  for (std::int64_t j = 0; j < columns; j += kCount) {
    const std::int64_t column = j + kCount <= columns ? j : columns - kCount;
    for (std::int64_t i = 0; i < rows; i += kCount) {
      const std::int64_t row = i + kCount <= rows ? i : rows - kCount;
      transpose_square<T>(target.data + row * target.row_step + column * kSize, target.row_step,
                          source.data + column * source.column_step + row * kSize,
                          source.column_step);
    }
  }
}

template <class T>
void move(Tile target, Tile source, std::int64_t rows, std::int64_t columns) {
  constexpr std::int64_t kSize = sizeof(T);
  if constexpr (kSize == 4 || kSize == 8) {
    if (target.column_step == kSize && source.row_step == kSize && source.column_step != kSize &&
        source.column_step != 0 && rows >= kLanes<T> && columns >= kLanes<T>) {
      return transpose<T>(target, source, rows, columns);
    }
  }
  for (std::int64_t row = 0; row < rows; ++row) {
    char* to = target.data + row * target.row_step;
    const char* from = source.data + row * source.row_step;
    if (target.column_step == kSize && source.column_step == kSize) {
      std::memcpy(to, from, columns * kSize);
    } else if (target.column_step == kSize && source.column_step == 0) {
      T value;
      std::memcpy(&value, from, kSize);
      for (std::int64_t i = 0; i < columns; ++i) std::memcpy(to + i * kSize, &value, kSize);
    } else {
      for (std::int64_t i = 0; i < columns; ++i) {
        std::memcpy(to + i * target.column_step, from + i * source.column_step, kSize);
      }
    }
  }
}

template <class To, class From>
void cast(const void*, const Block& block) {
  const std::int64_t columns = block.columns;
  for (std::int64_t row = 0; row < block.rows; ++row) {
    auto* __restrict to = reinterpret_cast<To*>(block.data[0] + row * block.row_steps[0]);
    auto* __restrict from =
        reinterpret_cast<const Raw<From>*>(block.data[1] + row * block.row_steps[1]);
    std::int64_t i = 0;
#if OPSMITH_VECTOR_BYTES > 16
    if constexpr (std::is_same_v<To, float> && std::is_same_v<From, Float16>) {
      for (; i + 8 <= columns; i += 8) {
        _mm256_storeu_ps(
            to + i, _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from + i))));
      }
    } else if constexpr (std::is_same_v<To, Float16> && std::is_same_v<From, float>) {
      for (; i + 8 <= columns; i += 8) {
        _mm_storeu_si128(reinterpret_cast<__m128i*>(to + i),
                         _mm256_cvtps_ph(_mm256_loadu_ps(from + i), _MM_FROUND_TO_NEAREST_INT));
      }
    }
#endif
    for (; i < columns; ++i) to[i] = convert<To>(static_cast<From>(from[i]));
  }
}
