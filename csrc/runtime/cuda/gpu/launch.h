// All that only a GPU can do. The rest of the back end is bodies that these run, so that tests can
// put loops in their place.
#pragma once

#include <algorithm>
#include <cub/block/block_reduce.cuh>

#include "platform.h"

namespace opsmith::cuda {

inline constexpr int kBlockSize = 256;

template <class Body>
__global__ void __launch_bounds__(kBlockSize)
    for_each_item(std::int64_t count, const __grid_constant__ Body body) {
  const std::int64_t stride = std::int64_t{gridDim.x} * kBlockSize;
  for (std::int64_t item = std::int64_t{blockIdx.x} * kBlockSize + threadIdx.x; item < count;
       item += stride)
    body(item);
}

template <class Reducer>
struct Merge {
  const Reducer& reducer;
  __device__ auto operator()(typename Reducer::State a, typename Reducer::State b) const {
    return reducer.merge(a, b);
  }
};

template <class Body>
__global__ void __launch_bounds__(kBlockSize)
    fold_each_item(std::int64_t count, const __grid_constant__ Body body) {
  using Reduce = cub::BlockReduce<typename Body::State, kBlockSize>;
  __shared__ typename Reduce::TempStorage storage;
  for (std::int64_t item = blockIdx.x; item < count; item += gridDim.x) {
    const auto state = Reduce(storage).Reduce(body.fold(item, threadIdx.x, kBlockSize),
                                              Merge<decltype(body.reducer)>{body.reducer});
    if (threadIdx.x == 0) body.states[item] = state;
    __syncthreads();
  }
}

inline unsigned blocks_for(std::int64_t count) {
  return static_cast<unsigned>(std::min<std::int64_t>(count, INT32_MAX));
}

// Calls `body(item)` for each item, in any order, on the current stream.
template <class Body>
void launch(std::int64_t count, const Body& body) {
  if (count == 0) return;
  for_each_item<<<blocks_for((count - 1) / kBlockSize + 1), kBlockSize, 0, current_stream()>>>(
      count, body);
  check(cudaGetLastError());
}

// Sets `body.states[item]` to the merger of `body.fold(item, lane, lanes)` over all the lanes.
template <class Body>
void launch_folds(std::int64_t count, const Body& body) {
  fold_each_item<<<blocks_for(count), kBlockSize, 0, current_stream()>>>(count, body);
  check(cudaGetLastError());
}

template <class T>
OPSMITH_FUNCTION void add_atomically(T* target, T value) {
#ifdef __CUDA_ARCH__
  using Word = std::conditional_t<std::is_same_v<T, std::int64_t>, unsigned long long, T>;
  atomicAdd(reinterpret_cast<Word*>(target), static_cast<Word>(value));
#endif
}

// Writes the positions of the flags that are set, in order.
void select_flagged(const std::uint8_t* flags, std::int64_t count, std::int64_t* positions);

}  // namespace opsmith::cuda
