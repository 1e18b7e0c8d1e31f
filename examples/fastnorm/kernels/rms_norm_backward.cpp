#include <algorithm>
#include <vector>

#include "rows.h"

namespace fastnorm {

// Rows are counted through all the dimensions but the last.
template <class T>
Row<T> row_at(View<T> view, std::int64_t row) {
  T* data = view.data();
  for (std::int64_t dim = view.ndim() - 2; dim >= 0; row /= view.size(dim--))
    data += row % view.size(dim) * view.stride(dim);
  return {data, view.size(-1), view.stride(-1)};
}

template <class T>
[[gnu::always_inline]] inline void differentiate(Row<const T> grad, Row<const T> x, const T* weight,
                                                 double eps, Row<T> of_x, T* of_weight) {
  const double inverse = inverse_rms(x, eps);
  const double along = sum(x.size(), [=](std::int64_t i) { return grad[i] * weight[i] * x[i]; });
  const T scale = static_cast<T>(inverse), pull = static_cast<T>(along * inverse / x.size());
  for (std::int64_t i = 0; i < x.size(); ++i)
    of_x[i] = (grad[i] * weight[i] - x[i] * scale * pull) * scale;
  for (std::int64_t i = 0; i < x.size(); ++i) of_weight[i] += grad[i] * x[i] * scale;
}

template <class T>
void rms_norm_backward_cpu(View<const T> grad, View<const T> x, std::optional<View<const T>> weight,
                           double eps, View<T> of_x, View<T> of_weight) {
  const std::int64_t columns = x.size(-1), rows = columns ? x.numel() / columns : 0;
  std::vector<T> factors(columns, 1);
  for (std::int64_t i = 0; weight && i < columns; ++i) factors[i] = (*weight)(i);
  // Each band of rows has a sum of its own, so the total does not depend on the number of threads.
  constexpr std::int64_t kBand = 64;
  const std::int64_t bands = (rows + kBand - 1) / kBand;
  std::vector<T> sums(bands * columns);
  opsmith::parallel_for(bands, 1 + 512 / (columns + 1), [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin * kBand; row < std::min(end * kBand, rows); ++row) {
      const Row<const T> g = row_at(grad, row), in = row_at(x, row);
      const Row<T> out = row_at(of_x, row);
      T* band = &sums[row / kBand * columns];
      if (g.is_contiguous() && in.is_contiguous() && out.is_contiguous()) {
        differentiate(dense(g), dense(in), factors.data(), eps, dense(out), band);
      } else {
        differentiate(g, in, factors.data(), eps, out, band);
      }
    }
  });
  std::vector<double> totals(columns);
  for (std::int64_t band = 0; band < bands; ++band) {
    for (std::int64_t i = 0; i < columns; ++i) totals[i] += sums[band * columns + i];
  }
  for (std::int64_t i = 0; i < columns; ++i) of_weight(i) = static_cast<T>(totals[i]);
}
OPSMITH_INSTANTIATE(rms_norm_backward_cpu);

}  // namespace fastnorm
