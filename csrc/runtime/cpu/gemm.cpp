// Shares a batch of products out among threads.
#include "gemm.h"

#include <algorithm>

#include "blas.h"
#include "kit/core/parallel.h"
#include "maths/arithmetic.h"
#include "sgemm.h"

namespace opsmith::cpu {
namespace {

// Fewer multiplications than this are not worth a second thread.
constexpr double kGrain = 1 << 19;

// A share of a product has a multiple of this many rows or columns.
constexpr std::int64_t kBand = 16;

template <class T>
void loop_gemm(Matrix<T> c, Matrix<const T> a, Matrix<const T> b, T alpha, T beta) {
  const functor::Add add;
  const functor::Mul mul;
  for (std::int64_t i = 0; i < c.rows; ++i) {
    T* __restrict row = c.data + i * c.row_stride;
    for (std::int64_t j = 0; j < c.columns; ++j) row[j] = beta == T(0) ? T(0) : mul(beta, row[j]);
    for (std::int64_t k = 0; k < a.columns; ++k) {
      const T factor = mul(alpha, a.data[i * a.row_stride + k * a.column_stride]);
      const T* other = b.data + k * b.row_stride;
      for (std::int64_t j = 0; j < c.columns; ++j)
        row[j] = add(row[j], mul(factor, other[j * b.column_stride]));
    }
  }
}

template <class T>
void multiply(Matrix<T> c, Matrix<const T> a, Matrix<const T> b, T alpha, T beta) {
  if constexpr (std::is_same_v<T, float>) {
    // If `alpha` is 0, BLAS reads neither factor, and so lets no NaN in them through.
    if (alpha != 0 && suits_sgemm(a, b)) return sgemm(c, a, b, alpha, beta);
  }
  if constexpr (!Integral<T>) {
    if (std::max({c.rows, c.columns, a.columns}) <= INT32_MAX)
      return blas_gemm(c, a, b, alpha, beta);
  }
  loop_gemm(c, a, b, alpha, beta);
}

template <class T>
void share_out(View<T> c, View<const T> a, View<const T> b, T alpha, T beta) {
  const std::int64_t rows = c.size(-2), columns = c.size(-1), count = c.numel() / (rows * columns);
  // A product with a vector waits for memory, which takes about as long as this many columns.
  const double work =
      double(std::max(rows, kBand / 2)) * double(std::max(columns, kBand / 2)) * double(a.size(-1));
  bool by_rows = rows >= columns;
  if constexpr (std::is_same_v<T, float>) {
    const bool has_panels = columns >= kSgemmPanel * get_num_threads() && rows < 4 * columns;
    if (has_panels && suits_sgemm(matrix_at(a, 0), matrix_at(b, 0))) by_rows = false;
  }
  const std::int64_t length = by_rows ? rows : columns, bands = (length - 1) / kBand + 1;
  // Each share packs the other factor for itself, so there are no more of them than threads.
  const auto useful = static_cast<std::int64_t>(std::min(work / kGrain + 1, double(bands)));
  const std::int64_t shares = std::min((get_num_threads() - 1) / count + 1, useful);
  parallel_for(count * shares, shares > 1 ? 1 : std::int64_t(kGrain / work),
               [&](std::int64_t begin, std::int64_t end) {
                 for (std::int64_t item = begin; item < end; ++item) {
                   const std::int64_t share = item % shares;
                   const std::int64_t first = bands * share / shares * kBand,
                                      last = std::min(bands * (share + 1) / shares * kBand, length);
                   const Matrix<T> result = matrix_at(c, item / shares);
                   const Matrix<const T> left = matrix_at(a, item / shares),
                                         right = matrix_at(b, item / shares);
                   if (by_rows) {
                     multiply(result.with_rows(first, last), left.with_rows(first, last), right,
                              alpha, beta);
                   } else {
                     multiply(result.with_columns(first, last), left,
                              right.with_columns(first, last), alpha, beta);
                   }
                 }
               });
}

}  // namespace

void gemm(const Tensor& c, const Tensor& a, const Tensor& b, Scalar alpha, Scalar beta) {
  detail::with_element_type(c.dtype(), [&]<class Element>() {
    using T = Compute<Element>;
    share_out(c.view<T>(), a.view<const T>(), b.view<const T>(), alpha.to<T>(), beta.to<T>());
  });
}

}  // namespace opsmith::cpu
