#include <algorithm>

#include "shared.h"

namespace segments {

using opsmith::Row;

template <class T>
void scatter_max_cpu(View<const T> src, View<const Index> index, Index dim,
                     std::optional<View<T>> out, std::optional<Index> dim_size, Output<T> maxima,
                     Output<Index> positions) {
  dim = opsmith::wrap_dim(dim, src.ndim());
  const View<Index> flat = opsmith::scratch<Index>(index.shape());
  opsmith::elementwise([](Index value) { return value; }, flat, index);
  const auto [least, greatest] = std::minmax_element(flat.data(), flat.data() + flat.numel());
  const Index count = flat.numel() ? count_segments(*least, *greatest, dim, out, dim_size)
                                   : count_segments(0, -1, dim, out, dim_size);
  // The copy is what was checked, whatever another thread does to the caller's array.
  const opsmith::Shape checked = spread(flat, src.shape(), dim);
  opsmith::for_each_row(
      dim,
      [has_start = out.has_value()](Row<const T> values, Row<const Index> segment, Row<T> best,
                                    Row<Index> at) {
        for (Index i = 0; i < values.size(); ++i) {
          const Index j = segment[i];
          const bool is_first = !has_start && at[j] == values.size();
          if (is_first || key_of(values[i]) > key_of(best[j])) best[j] = values[i], at[j] = i;
        }
      },
      src, View<const Index>(flat.data(), src.shape(), checked), maxima.allocate({count}),
      positions.allocate({count}));
}
OPSMITH_INSTANTIATE(scatter_max_cpu);

template <class T>
void scatter_max_backward_cpu(View<const T> grad, View<const Index> positions, Index dim,
                              Index length, View<T> result) {
  opsmith::for_each_row(
      dim,
      [length](Row<const T> values, Row<const Index> at, Row<T> out) {
        for (Index i = 0; i < values.size(); ++i) {
          if (const Index position = at[i]; position >= 0 && position < length)
            out[position] = values[i];
        }
      },
      grad, positions, result);
}
OPSMITH_INSTANTIATE(scatter_max_backward_cpu);

}  // namespace segments
