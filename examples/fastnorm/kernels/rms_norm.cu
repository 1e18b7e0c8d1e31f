#include <opsmith/cuda.h>

#include <algorithm>
#include <cub/block/block_reduce.cuh>

#include "rows.h"

namespace fastnorm {
namespace {

constexpr int kThreads = 256;

// The kernels walk rows, which are the items of all the dimensions but the last.
template <class T>
using Rows = opsmith::DeviceView<T, opsmith::kMaxDims>;

template <class T>
struct Task {
  Task(View<const T> x, std::optional<View<const T>> factors, double epsilon)
      : columns(x.size(-1)),
        rows(x.numel() / columns),
        eps(epsilon),
        weight(factors ? factors->data() : nullptr),
        weight_step(factors ? factors->stride(0) : 0) {}

  unsigned blocks() const { return unsigned(std::min<std::int64_t>(rows, INT32_MAX)); }
  __device__ T factor(std::int64_t i) const { return weight ? weight[i * weight_step] : T(1); }

  // The sum of `term(i)` over the columns, for every thread of the block.
  template <class Term>
  __device__ T sum(Term term) const {
    using Reduce = cub::BlockReduce<T, kThreads>;
    __shared__ typename Reduce::TempStorage storage;
    __shared__ T total;
    T part = 0;
    for (std::int64_t i = threadIdx.x; i < columns; i += kThreads) part += term(i);
    __syncthreads();
    part = Reduce(storage).Sum(part);
    if (threadIdx.x == 0) total = part;
    __syncthreads();
    return total;
  }

  __device__ T inverse_rms(const T* in, std::int64_t step) const {
    const T squares = sum([&](std::int64_t i) { return in[i * step] * in[i * step]; });
    return T(rsqrt(double(squares) / double(columns) + eps));
  }

  std::int64_t columns, rows;
  double eps;
  const T* weight;
  std::int64_t weight_step;
};

// Both kernels have one block for each row.
template <class T>
__global__ void normalize(const Task<T> task, const __grid_constant__ Rows<const T> x,
                          const __grid_constant__ Rows<T> result) {
  for (std::int64_t row = blockIdx.x; row < task.rows; row += gridDim.x) {
    const T* in = x.item(x.ndim() - 1, row);
    T* out = result.item(result.ndim() - 1, row);
    const T scale = task.inverse_rms(in, x.stride(-1));
    for (std::int64_t i = threadIdx.x; i < task.columns; i += kThreads)
      out[i * result.stride(-1)] = in[i * x.stride(-1)] * scale * task.factor(i);
  }
}

// The order of the additions to `of_weight` varies, and with it the last bits.
template <class T>
__global__ void differentiate(const Task<T> task, const __grid_constant__ Rows<const T> grad,
                              const __grid_constant__ Rows<const T> x,
                              const __grid_constant__ Rows<T> of_x, T* of_weight) {
  for (std::int64_t row = blockIdx.x; row < task.rows; row += gridDim.x) {
    const T *g = grad.item(grad.ndim() - 1, row), *in = x.item(x.ndim() - 1, row);
    T* out = of_x.item(of_x.ndim() - 1, row);
    const T scale = task.inverse_rms(in, x.stride(-1));
    const T along = task.sum([&](std::int64_t i) {
      return g[i * grad.stride(-1)] * task.factor(i) * in[i * x.stride(-1)];
    });
    const T pull = along * scale / T(task.columns);
    for (std::int64_t i = threadIdx.x; i < task.columns; i += kThreads) {
      const T unit = in[i * x.stride(-1)] * scale;
      out[i * of_x.stride(-1)] = (g[i * grad.stride(-1)] * task.factor(i) - unit * pull) * scale;
      atomicAdd(of_weight + i, g[i * grad.stride(-1)] * unit);
    }
  }
}

}  // namespace

template <class T>
void rms_norm_cuda(View<const T> x, std::optional<View<const T>> weight, double eps,
                   View<T> result) {
  if (x.numel() == 0) return;
  const Task<T> task(x, weight, eps);
  normalize<<<task.blocks(), kThreads, 0, opsmith::cuda::current_stream()>>>(task, Rows<const T>(x),
                                                                             Rows<T>(result));
}
OPSMITH_INSTANTIATE(rms_norm_cuda);

template <class T>
void rms_norm_backward_cuda(View<const T> grad, View<const T> x,
                            std::optional<View<const T>> weight, double eps, View<T> of_x,
                            View<T> of_weight) {
  const auto stream = opsmith::cuda::current_stream();
  if (x.numel() == 0) return;
  const Task<T> task(x, weight, eps);
  differentiate<<<task.blocks(), kThreads, 0, stream>>>(task, Rows<const T>(grad), Rows<const T>(x),
                                                        Rows<T>(of_x), of_weight.data());
}
OPSMITH_INSTANTIATE(rms_norm_backward_cuda);

}  // namespace fastnorm
