#include <launch.h>

#include "shared.h"

namespace segments {

using opsmith::DeviceView;

// Positions in row-major order, of two arrays whose shapes differ in one dimension.
struct Lines {
  Lines(opsmith::Ints shape, Index dim, Index other) : length(shape[dim]), other(other) {
    for (const Index size : shape.subspan(dim + 1)) inner *= size;
  }

  __device__ Index along(Index position) const { return position / inner % length; }
  // The position in the other array, on the same line.
  __device__ Index moved(Index position, Index to) const {
    return (position / inner / length * other + to) * inner + position % inner;
  }

  Index length, other, inner = 1;
};

// Gives the least and the greatest element, or 0 and -1 if there is none.
std::pair<Index, Index> bounds_of(DeviceView<const Index> index) {
  if (index.numel() == 0) return {0, -1};
  Key* const keys = opsmith::scratch<Key>({2}).data();
  launch(1, [=] __device__(Index) { keys[0] = ~Key{0}, keys[1] = 0; });
  launch(index.numel(), [=] __device__(Index i) {
    atomicMin(keys, key_of(index[i])), atomicMax(keys + 1, key_of(index[i]));
  });
  return {opsmith::cuda::read(keys) ^ kSign, opsmith::cuda::read(keys + 1) ^ kSign};
}

// The greatest key of each segment is found first, and then the first element that has it.
template <class T>
void scatter_max_cuda(View<const T> src, View<const Index> index, Index dim,
                      std::optional<View<T>> out, std::optional<Index> dim_size, Output<T> maxima,
                      Output<Index> positions) {
  dim = opsmith::wrap_dim(dim, src.ndim());
  const opsmith::Shape strides = spread(index, src.shape(), dim);
  const auto [least, greatest] = bounds_of(index);
  const Index count = count_segments(least, greatest, dim, out, dim_size);
  const View<T> results = maxima.allocate({count});
  Key* const at = reinterpret_cast<Key*>(positions.allocate({count}).data());
  Key* const keys = opsmith::scratch<Key>(results.shape()).data();
  const DeviceView<const T> values = src;
  const DeviceView<const Index> segment = View<const Index>(index.data(), src.shape(), strides);
  const DeviceView<T> best = results;
  const Lines to_result(src.shape(), dim, count), to_source(results.shape(), dim, src.size(dim));
  const bool has_start = out.has_value();
  launch(best.numel(), [=] __device__(Index j) { keys[j] = has_start ? key_of(best[j]) : 0; });
  launch(values.numel(), [=] __device__(Index i) {
    atomicMax(keys + to_result.moved(i, segment[i]), key_of(values[i]));
  });
  launch(values.numel(), [=] __device__(Index i) {
    const Index j = to_result.moved(i, segment[i]);
    if (key_of(values[i]) == keys[j] && !(has_start && key_of(best[j]) == keys[j]))
      atomicMin(at + j, Key(to_result.along(i)));
  });
  launch(best.numel(), [=] __device__(Index j) {
    if (Index(at[j]) < to_result.length) best[j] = values[to_source.moved(j, Index(at[j]))];
  });
}
OPSMITH_INSTANTIATE(scatter_max_cuda);

template <class T>
void scatter_max_backward_cuda(View<const T> grad, View<const Index> positions, Index dim,
                               Index length, View<T> result) {
  const Lines to_source(grad.shape(), opsmith::wrap_dim(dim, grad.ndim()), length);
  const DeviceView<const T> values = grad;
  const DeviceView<const Index> at = positions;
  const DeviceView<T> out = result;
  launch(values.numel(), [=] __device__(Index j) {
    if (at[j] >= 0 && at[j] < length) out[to_source.moved(j, at[j])] = values[j];
  });
}
OPSMITH_INSTANTIATE(scatter_max_backward_cuda);

}  // namespace segments
