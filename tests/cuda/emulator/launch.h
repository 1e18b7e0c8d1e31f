// Loops in the place of csrc/runtime/cuda/gpu/launch.h.
#pragma once

#include "platform.h"

namespace opsmith::cuda {

// Backwards, since no order is promised.
template <class Body>
void launch(std::int64_t count, const Body& body) {
  if (count == 0) return;
  mock_launch(current_stream(), [count, body] {
    for (std::int64_t item = count; item-- > 0;) body(item);
  });
  check(cudaGetLastError());
}

template <class Body>
void launch_folds(std::int64_t count, const Body& body) {
  constexpr int kLanes = 5;
  launch(count, [body](std::int64_t item) {
    auto state = body.fold(item, kLanes - 1, kLanes);
    for (int lane = 0; lane < kLanes - 1; ++lane)
      state = body.reducer.merge(state, body.fold(item, lane, kLanes));
    body.states[item] = state;
  });
}

template <class T>
void add_atomically(T* target, T value) {
  *target += value;
}

inline void select_flagged(const std::uint8_t* flags, std::int64_t count, std::int64_t* positions) {
  launch(1, [=](std::int64_t) {
    for (std::int64_t i = 0, found = 0; i < count; ++i) {
      if (flags[i]) positions[found++] = i;
    }
  });
}

}  // namespace opsmith::cuda
