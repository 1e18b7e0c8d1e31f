#include <opsmith/cuda.h>

#include <algorithm>
#include <cub/block/block_reduce.cuh>

#include "kernels.h"

namespace fastnorm {
namespace {

constexpr int kThreads = 256;

// A view's shape and strides are in the CPU's memory, so a kernel needs them by value.
struct Rows {
  std::int64_t count, columns, x_step, result_step, weight_step;
  int ndim;
  std::int64_t sizes[opsmith::kMaxDims], x_strides[opsmith::kMaxDims],
      result_strides[opsmith::kMaxDims];
};

// One block for each row.
template <class T>
__global__ void normalize(const __grid_constant__ Rows rows, const T* x, const T* weight,
                          double eps, T* result) {
  using Reduce = cub::BlockReduce<T, kThreads>;
  __shared__ typename Reduce::TempStorage storage;
  __shared__ T scale;
  for (std::int64_t row = blockIdx.x; row < rows.count; row += gridDim.x) {
    const T* in = x;
    T* out = result;
    for (std::int64_t dim = rows.ndim - 1, rest = row; dim >= 0; rest /= rows.sizes[dim--]) {
      in += rest % rows.sizes[dim] * rows.x_strides[dim];
      out += rest % rows.sizes[dim] * rows.result_strides[dim];
    }
    T sum = 0;
    for (std::int64_t i = threadIdx.x; i < rows.columns; i += kThreads)
      sum += in[i * rows.x_step] * in[i * rows.x_step];
    sum = Reduce(storage).Sum(sum);
    if (threadIdx.x == 0) scale = T(rsqrt(double(sum) / double(rows.columns) + eps));
    __syncthreads();
    for (std::int64_t i = threadIdx.x; i < rows.columns; i += kThreads) {
      out[i * rows.result_step] =
          in[i * rows.x_step] * scale * (weight ? weight[i * rows.weight_step] : T(1));
    }
    __syncthreads();
  }
}

}  // namespace

using opsmith::View;

template <class T>
void rms_norm_cuda(View<const T> x, std::optional<View<const T>> weight, double eps,
                   View<T> result) {
  const std::int64_t columns = x.size(-1);
  OPSMITH_CHECK(!weight || (weight->ndim() == 1 && weight->size(0) == columns),
                "weight must have the shape [", columns, "], not ", weight->shape());
  if (x.numel() == 0) return;
  Rows rows{x.numel() / columns,
            columns,
            x.stride(-1),
            result.stride(-1),
            weight ? weight->stride(0) : 0,
            int(x.ndim() - 1),
            {},
            {},
            {}};
  std::copy_n(x.shape().begin(), rows.ndim, rows.sizes);
  std::copy_n(x.strides().begin(), rows.ndim, rows.x_strides);
  std::copy_n(result.strides().begin(), rows.ndim, rows.result_strides);
  const auto blocks = static_cast<unsigned>(std::min<std::int64_t>(rows.count, INT32_MAX));
  normalize<<<blocks, kThreads, 0, opsmith::cuda::current_stream()>>>(
      rows, x.data(), weight ? weight->data() : nullptr, eps, result.data());
}
OPSMITH_INSTANTIATE(rms_norm_cuda);

}  // namespace fastnorm
