#if OPSMITH_VECTOR_BYTES == 64

// Copies contiguous rows. Lanes past the last column become 0, since a subnormal would be slow.
inline void pack_rows(float* panels, Matrix<const float> b) {
  for (std::int64_t k = 0; k < b.rows; ++k) {
    const float* row = b.data + k * b.row_stride;
    for (std::int64_t j = 0; j < b.columns; j += 16) {
      const auto lanes = __mmask16(b.columns - j < 16 ? (1 << (b.columns - j)) - 1 : 0xFFFF);
      float* panel = panels + j / kSgemmPanel * kSgemmPanel * b.rows;
      _mm512_store_ps(panel + k * kSgemmPanel + j % kSgemmPanel,
                      _mm512_maskz_loadu_ps(lanes, row + j));
    }
  }
}

// Sums for Rows x Vectors registers of `c` stay in registers.
template <int Rows, int Vectors>
inline void multiply_strip(const SgemmStep& step) {
  const auto& [c, a, a_stride, panel, depth, alpha, beta] = step;
  const float* b = panel;
  __m512 sums[Rows][Vectors];
  OPSMITH_UNROLL
  for (int i = 0; i < Rows; ++i) {
    OPSMITH_UNROLL
    for (int j = 0; j < Vectors; ++j) {
      sums[i][j] = _mm512_setzero_ps();
      __builtin_prefetch(c.data + i * c.row_stride + 16 * j, 1, 2);
    }
  }
  for (std::int64_t k = 0; k < depth; ++k, b += kSgemmPanel) {
    __m512 row[Vectors];
    OPSMITH_UNROLL
    for (int j = 0; j < Vectors; ++j) row[j] = _mm512_load_ps(b + 16 * j);
    OPSMITH_UNROLL
    for (int i = 0; i < Rows; ++i) {
      const __m512 factor = _mm512_set1_ps(a[i * a_stride + k]);
      OPSMITH_UNROLL
      for (int j = 0; j < Vectors; ++j) sums[i][j] = _mm512_fmadd_ps(factor, row[j], sums[i][j]);
    }
  }
  // What is needed only from here on must not have taken a register from the loop.
  asm("" ::: "memory");
  const auto last = __mmask16(0xFFFF >> (16 * Vectors - c.columns));
  OPSMITH_UNROLL
  for (int i = 0; i < Rows; ++i) {
    OPSMITH_UNROLL
    for (int j = 0; j < Vectors; ++j) {
      float* target = c.data + i * c.row_stride + 16 * j;
      const __mmask16 lanes = j + 1 < Vectors ? 0xFFFF : last;
      __m512 value = sums[i][j] * alpha;
      if (beta != 0)
        value = _mm512_fmadd_ps(_mm512_maskz_loadu_ps(lanes, target), _mm512_set1_ps(beta), value);
      _mm512_mask_storeu_ps(target, lanes, value);
    }
  }
}

// Finds the instance for the size of `c`, which is at most the largest.
template <int Rows = kSgemmStrip, int Vectors = kSgemmPanel / 16>
void multiply_panel(const SgemmStep& step) {
  if constexpr (Rows > 1) {
    if (step.c.rows < Rows) return multiply_panel<Rows - 1, Vectors>(step);
  }
  if constexpr (Vectors > 1) {
    if (step.c.columns <= 16 * (Vectors - 1)) return multiply_panel<Rows, Vectors - 1>(step);
  }
  multiply_strip<Rows, Vectors>(step);
}

#endif
