// Loops in the place of examples/segments/kernels/cuda/launch.h.
#pragma once

#include <opsmith/cuda.h>

#include <algorithm>

#define __device__

namespace segments {

template <class T>
void atomicMin(T* target, T value) {
  *target = std::min(*target, value);
}

template <class T>
void atomicMax(T* target, T value) {
  *target = std::max(*target, value);
}

// Backwards, since no order is promised.
template <class Body>
void launch(std::int64_t count, const Body& body) {
  mock_launch(opsmith::cuda::current_stream(), [count, body] {
    for (std::int64_t item = count; item-- > 0;) body(item);
  });
}

}  // namespace segments
