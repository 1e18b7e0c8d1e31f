// A block of `b` is packed into panels that stay in the second cache. Each strip of `a` is read
// where it lies, and stays in the first while it meets all of them.
#include "sgemm.h"

#include <algorithm>
#include <memory>

#include "platform.h"
#include "tiles.h"

namespace opsmith::cpu {

constexpr std::int64_t kSgemmStrip = 6;

// One strip of `a` times one packed panel of `b`.
struct SgemmStep {
  Matrix<float> c;
  const float* a;
  std::int64_t a_stride;
  const float* panel;
  std::int64_t depth;
  float alpha, beta;
};

}  // namespace opsmith::cpu

#define OPSMITH_ISA_SOURCE "vector/sgemm.inc"
#include "each_isa.h"

namespace opsmith::cpu {
namespace {

constexpr std::int64_t kMostDepth = 512, kMostPacked = 128 << 10;

struct alignas(64) Panels {
  float data[kMostPacked];
};

void pack(float* panels, Matrix<const float> b) {
#ifdef __x86_64__
  if (b.column_stride == 1) return avx512::pack_rows(panels, b);
#endif
  constexpr std::int64_t kSize = sizeof(float);
  for (std::int64_t first = 0; first < b.columns;
       first += kSgemmPanel, panels += b.rows * kSgemmPanel) {
    const std::int64_t width = std::min(kSgemmPanel, b.columns - first);
    // The lanes past the last column are never stored, but a subnormal in one would be slow.
    if (width % 16) std::fill_n(panels, b.rows * kSgemmPanel, 0.0f);
    auto* source = reinterpret_cast<char*>(const_cast<float*>(b.data + first * b.column_stride));
    move_tile({reinterpret_cast<char*>(panels), kSgemmPanel * kSize, kSize},
              {source, b.row_stride * kSize, b.column_stride * kSize}, b.rows, width, kSize);
  }
}

}  // namespace

// With fewer rows or columns, the packing or the idle lanes cost more than this gains.
bool suits_sgemm(Matrix<const float> a, Matrix<const float> b) {
  return active_isa == Isa::Avx512 && a.column_stride == 1 && a.rows >= 16 && b.columns >= 8;
}

void sgemm([[maybe_unused]] Matrix<float> c, Matrix<const float> a, Matrix<const float> b,
           [[maybe_unused]] float alpha, [[maybe_unused]] float beta) {
  const std::int64_t depth = even_piece(a.columns, kMostDepth, 1);
  const std::int64_t width =
      even_piece(b.columns, kMostPacked / depth / kSgemmPanel * kSgemmPanel, kSgemmPanel);
  // Memory from the common pool would often be in another core's cache.
  thread_local const std::unique_ptr<Panels> memory(new Panels);
  float* const panels = memory->data;
  for (std::int64_t k = 0; k < a.columns; k += depth) {
    for (std::int64_t left = 0; left < b.columns; left += width) {
      const Matrix<const float> block = b.with_rows(k, std::min(k + depth, b.rows))
                                            .with_columns(left, std::min(left + width, b.columns));
      pack(panels, block);
#ifdef __x86_64__
      for (std::int64_t top = 0; top < a.rows; top += kSgemmStrip) {
        const Matrix<float> strip = c.with_rows(top, std::min(top + kSgemmStrip, a.rows));
        for (std::int64_t first = 0; first < block.columns; first += kSgemmPanel) {
          avx512::multiply_panel(
              {strip.with_columns(left + first,
                                  left + std::min(first + kSgemmPanel, block.columns)),
               a.data + top * a.row_stride + k, a.row_stride, panels + first * block.rows,
               block.rows, alpha, k ? 1 : beta});
        }
      }
#endif
    }
  }
}

}  // namespace opsmith::cpu
