// Tensors that last no longer than a kernel, on the device that it runs on.
#pragma once

#include "kit/core/loops.h"
#include "platform.h"

namespace opsmith {

inline Tensor scratch(Ints shape, DType dtype) {
  return detail::empty_at({backend::current_device()}, shape, {}, dtype);
}

// A handle to a view's elements, which owns nothing.
inline Tensor borrowed(const detail::Operand& view) {
  auto* storage = new detail::Storage;
  storage->place = {backend::current_device()};
  return adopt(storage, view.data, view.shape, view.strides.data(), view.dtype);
}

template <class T>
Tensor borrowed(View<T> view) {
  return borrowed(detail::operand(view));
}

}  // namespace opsmith
