// The strides that `result` rules give, which are those that PyTorch would. An empty Shape stands
// for contiguous ones.
#pragma once

#include <initializer_list>
#include <optional>

#include "tensor.h"

namespace opsmith::rule {

// The dimensions of `shape`, outermost first, as the tensors have them in memory. An earlier
// tensor counts for more. One that repeats its elements along a dimension has no say on it.
Shape memory_order(Ints shape, std::span<const Tensor* const> tensors);

// The order that a format stands for. Raises if it has none for this many dimensions.
Shape format_order(std::size_t ndim, MemoryFormat format);

// Strides without gaps, for dimensions in this order.
Shape dense_strides(Ints shape, Ints order);

inline Shape contiguous_strides(Ints shape) {
  return dense_strides(shape, format_order(shape.size(), MemoryFormat::Contiguous));
}

// Whether the elements follow one another in this order, or in some order.
bool is_dense(const Tensor& tensor, Ints order);
bool is_dense(const Tensor& tensor);

Shape arrange(Ints shape, std::optional<MemoryFormat> format);
Shape preserve(Ints shape, const Tensor& tensor, std::optional<MemoryFormat> format = std::nullopt);
Shape follow_all(Ints shape, std::initializer_list<const Tensor*> tensors);

template <class... T>
Shape follow(Ints shape, const T&... tensors) {
  return shape.size() < 2 || (detail::impl(tensors).is_row_major && ...)
             ? Shape()
             : follow_all(shape, {&tensors...});
}

}  // namespace opsmith::rule
