// Rows of a CSR matrix times a dense one. Compiled once for each instruction set.
// Each gives false if it meets a pointer or an index that is out of bounds.

template <class T, class Index>
bool times_vector(const sparse::Product<T, Index>& p, std::int64_t first, std::int64_t last) {
  constexpr int kSums = 4;
  const Index* const indices = p.indices;
  const T *const values = p.values, *const vector = p.dense;
  const std::int64_t limit = p.length;
  std::int64_t i = p.pointers[first];
  for (std::int64_t row = first; row < last; ++row) {
    const std::int64_t end = p.pointers[row + 1];
    if (i < 0 || end < i || end > p.nnz) return false;
    T sums[kSums] = {};
    for (; i + kSums <= end; i += kSums) {
      for (int lane = 0; lane < kSums; ++lane) {
        const std::int64_t column = indices[i + lane];
        if (!sparse::is_below(column, limit)) return false;
        sums[lane] += values[i + lane] * vector[column];
      }
    }
    // The rest by a table, since a second loop would end where the processor does not expect it.
    if (end > 0) {
      T rest[kSums] = {};
      for (int back = 1; back < kSums; ++back) {
        const std::int64_t at = end > back ? end - back : 0, column = indices[at];
        if (!sparse::is_below(column, limit)) return false;
        rest[back] = rest[back - 1] + values[at] * vector[column];
      }
      sums[0] += rest[end - i];
    }
    p.result[row] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    i = end;
  }
  return true;
}

#if OPSMITH_VECTOR_BYTES == 64

// Adds the products of the entries from `at` on that `lanes` selects. One whose index is out of
// bounds is not read, and shows in `bad`.
template <class T, class Index, class Sums>
[[gnu::always_inline]] inline void add_gathered(const sparse::Product<T, Index>& p, std::int64_t at,
                                                __mmask16 lanes, Sums& sums, __mmask16& bad) {
  __mmask16 good;
  if constexpr (sizeof(T) == 4 && sizeof(Index) == 4) {
    const __m512i columns = _mm512_maskz_loadu_epi32(lanes, p.indices + at);
    good = _mm512_mask_cmplt_epu32_mask(lanes, columns, _mm512_set1_epi32(int(p.length)));
    sums += _mm512_maskz_loadu_ps(lanes, p.values + at) *
            _mm512_mask_i32gather_ps(Sums{}, good, columns, p.dense, 4);
  } else {
    const __m512i columns =
        sizeof(Index) == 8
            ? _mm512_maskz_loadu_epi64(lanes, p.indices + at)
            : _mm512_maskz_cvtepi32_epi64(lanes, _mm256_maskz_loadu_epi32(lanes, p.indices + at));
    good = _mm512_mask_cmplt_epu64_mask(lanes, columns, _mm512_set1_epi64(p.length));
    if constexpr (sizeof(T) == 4) {
      sums += _mm256_maskz_loadu_ps(lanes, p.values + at) *
              _mm512_mask_i64gather_ps(Sums{}, good, columns, p.dense, 4);
    } else {
      sums += _mm512_maskz_loadu_pd(lanes, p.values + at) *
              _mm512_mask_i64gather_pd(Sums{}, good, columns, p.dense, 8);
    }
  }
  bad |= lanes ^ good;
}

// For float and double, and a length that fits in 31 bits.
template <class T, class Index>
bool times_gathered(const sparse::Product<T, Index>& shared, std::int64_t first,
                    std::int64_t last) {
  constexpr int kCount = sizeof(T) == 4 && sizeof(Index) == 4 ? 16 : 8, kAhead = 256;
  typedef T Sums __attribute__((vector_size(kCount * sizeof(T))));
  const sparse::Product<T, Index> p = shared;
  __mmask16 bad = 0;
  std::int64_t i = p.pointers[first];
  for (std::int64_t row = first; row < last; ++row) {
    const std::int64_t end = p.pointers[row + 1];
    if (i < 0 || end < i || end > p.nnz) return false;
    Sums sums = {};
    for (; i + kCount < end; i += kCount) {
      __builtin_prefetch(p.indices + i + kAhead), __builtin_prefetch(p.values + i + kAhead);
      add_gathered(p, i, (1 << kCount) - 1, sums, bad);
    }
    __builtin_prefetch(p.indices + i + kAhead), __builtin_prefetch(p.values + i + kAhead);
    add_gathered(p, i, (1 << (end - i)) - 1, sums, bad);
    p.result[row] = join_lanes<T, sizeof sums>(sums, Plus());
    i = end;
  }
  return !bad;
}

#endif

// Fills `Width` columns of one row, whose sums stay in registers.
template <int Width, class T, class Index>
[[gnu::always_inline]] inline bool strip(const sparse::Product<T, Index>& p, std::int64_t begin,
                                         std::int64_t end, const T* dense, T* result) {
  constexpr std::int64_t kAhead = 8;
  T sums[Width] = {};
  for (std::int64_t i = begin; i < end; ++i) {
    const std::int64_t column = p.indices[i];
    if (!sparse::is_below(column, p.length)) return false;
    if (const std::int64_t next = p.indices[i + kAhead < p.nnz ? i + kAhead : i];
        sparse::is_below(next, p.length)) {
      for (int k = 0; k < Width; k += 64 / sizeof(T))
        __builtin_prefetch(dense + next * p.width + k);
    }
    const T value = p.values[i], *row = dense + column * p.width;
    for (int k = 0; k < Width; ++k) sums[k] += value * row[k];
  }
  for (int k = 0; k < Width; ++k) result[k] = sums[k];
  return true;
}

template <class T, class Index>
bool times_matrix(const sparse::Product<T, Index>& shared, std::int64_t first, std::int64_t last) {
  constexpr int kWide = 256 / sizeof(T), kNarrow = 32 / sizeof(T);
  const sparse::Product<T, Index> p = shared;
  std::int64_t begin = p.pointers[first];
  for (std::int64_t row = first; row < last; ++row) {
    const std::int64_t end = p.pointers[row + 1];
    if (begin < 0 || end < begin || end > p.nnz) return false;
    T* result = p.result + row * p.width;
    std::int64_t k = 0;
    bool is_good = true;
    for (; k + kWide <= p.width; k += kWide)
      is_good &= strip<kWide>(p, begin, end, p.dense + k, result + k);
    for (; k + kNarrow <= p.width; k += kNarrow)
      is_good &= strip<kNarrow>(p, begin, end, p.dense + k, result + k);
    for (; k < p.width; ++k) is_good &= strip<1>(p, begin, end, p.dense + k, result + k);
    if (!is_good) return false;
    begin = end;
  }
  return true;
}
