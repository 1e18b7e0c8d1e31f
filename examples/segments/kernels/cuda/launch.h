// Runs a function of a position on the GPU.
#pragma once

#include <opsmith/cuda.h>

#include <algorithm>

namespace segments {

template <class Body>
__global__ void for_each_position(std::int64_t count, const __grid_constant__ Body body) {
  const std::int64_t threads = std::int64_t{gridDim.x} * blockDim.x;
  for (std::int64_t i = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count;
       i += threads)
    body(i);
}

template <class Body>
void launch(std::int64_t count, const Body& body) {
  constexpr int kThreads = 256;
  if (count == 0) return;
  const auto blocks =
      static_cast<unsigned>(std::min<std::int64_t>((count - 1) / kThreads + 1, 1 << 16));
  for_each_position<<<blocks, kThreads, 0, opsmith::cuda::current_stream()>>>(count, body);
}

}  // namespace segments
