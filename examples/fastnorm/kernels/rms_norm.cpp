#include <cmath>

#include "kernels.h"

namespace fastnorm {

using opsmith::Row;
using opsmith::View;

// Independent sums, which the compiler keeps in vector registers. Every stride takes this one
// path, so a row's result does not depend on how it lies in memory.
template <class T>
[[gnu::always_inline]] inline double sum_of_squares(Row<const T> x) {
  constexpr int kLanes = 16;
  constexpr std::int64_t kBlock = 64 * kLanes;  // Short enough for sums in float to be accurate.
  double total = 0;
  for (std::int64_t i = 0; i < x.size();) {
    const std::int64_t end = x.size() - i < kBlock ? x.size() : i + kBlock;
    T lanes[kLanes] = {};
    for (; i + kLanes <= end; i += kLanes) {
      for (int lane = 0; lane < kLanes; ++lane) lanes[lane] += x[i + lane] * x[i + lane];
    }
    for (; i < end; ++i) total += double{x[i]} * x[i];
    for (const T lane : lanes) total += lane;
  }
  return total;
}

template <class T>
[[gnu::always_inline]] inline void normalize(Row<const T> x, std::optional<Row<const T>> weight,
                                             double eps, Row<T> result) {
  const T scale = static_cast<T>(1 / std::sqrt(sum_of_squares(x) / x.size() + eps));
  if (weight) {
    for (std::int64_t i = 0; i < x.size(); ++i) result[i] = x[i] * scale * (*weight)[i];
  } else {
    for (std::int64_t i = 0; i < x.size(); ++i) result[i] = x[i] * scale;
  }
}

// The same row, with a stride that the compiler can see.
template <class T>
Row<T> dense(Row<T> row) {
  return {row.data(), row.size(), 1};
}

template <class T>
void rms_norm_cpu(View<const T> x, std::optional<View<const T>> weight, double eps,
                  View<T> result) {
  const std::int64_t columns = x.size(-1);
  OPSMITH_CHECK(!weight || (weight->ndim() == 1 && weight->size(0) == columns),
                "weight must have the shape [", columns, "], not ", weight->shape());
  const auto factors = weight ? std::optional(weight->as_row()) : std::nullopt;
  opsmith::for_each_row(
      -1,
      [&](Row<const T> in, Row<T> out) {
        if (in.is_contiguous() && out.is_contiguous() && (!factors || factors->is_contiguous())) {
          normalize(dense(in), factors ? std::optional(dense(*factors)) : std::nullopt, eps,
                    dense(out));
        } else {
          normalize(in, factors, eps, out);
        }
      },
      x, result);
}
OPSMITH_INSTANTIATE(rms_norm_cpu);

}  // namespace fastnorm
