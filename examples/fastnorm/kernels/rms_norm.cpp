#include "rows.h"

namespace fastnorm {

template <class T>
[[gnu::always_inline]] inline void normalize(Row<const T> x, std::optional<Row<const T>> weight,
                                             double eps, Row<T> result) {
  const T scale = static_cast<T>(inverse_rms(x, eps));
  if (weight) {
    for (std::int64_t i = 0; i < x.size(); ++i) result[i] = x[i] * scale * (*weight)[i];
  } else {
    for (std::int64_t i = 0; i < x.size(); ++i) result[i] = x[i] * scale;
  }
}

template <class T>
void rms_norm_cpu(View<const T> x, std::optional<View<const T>> weight, double eps,
                  View<T> result) {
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
