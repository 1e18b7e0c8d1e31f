#include "strides.h"

#include <cstdlib>

namespace opsmith::rule {
namespace {

// Positive if `a` lies outside `b` in memory, negative if inside, and 0 if no tensor tells.
int compare_dims(std::int64_t a, std::int64_t b, Ints shape,
                 std::span<const Tensor* const> tensors) {
  for (const Tensor* tensor : tensors) {
    const auto step = [&](std::int64_t dim) -> std::int64_t {
      const std::int64_t own = dim + tensor->ndim() - static_cast<std::int64_t>(shape.size());
      return own >= 0 && tensor->shape()[own] == shape[dim] ? std::abs(tensor->strides()[own]) : 0;
    };
    const std::int64_t step_a = step(a), step_b = step(b);
    if (step_a == 0 || step_b == 0) continue;
    if (step_a != step_b) return step_a > step_b ? 1 : -1;
    if (shape[a] > shape[b]) return 1;
  }
  return 0;
}

// Whether a new tensor can have the same strides.
bool can_be_copied(const Tensor& tensor) {
  for (const std::int64_t stride : tensor.strides()) {
    if (stride < 0) return false;
  }
  return is_dense(tensor);
}

}  // namespace

Shape memory_order(Ints shape, std::span<const Tensor* const> tensors) {
  Shape order = format_order(shape.size(), MemoryFormat::Contiguous);
  // An insertion sort, which can pass over the pairs that nothing decides.
  for (std::size_t start = shape.size(); start-- > 0;) {
    for (std::size_t at = start, inner = start + 1; inner < shape.size(); ++inner) {
      const int comparison = compare_dims(order[inner], order[at], shape, tensors);
      if (comparison < 0) break;
      if (comparison == 0) continue;
      std::swap(order[at], order[inner]);
      at = inner;
    }
  }
  return order;
}

Shape format_order(std::size_t ndim, MemoryFormat format) {
  OPSMITH_CHECK(format != MemoryFormat::Preserve, "preserve_format does not apply here");
  Shape order;
  for (std::size_t dim = 0; dim < ndim; ++dim) order.append(static_cast<std::int64_t>(dim));
  if (format == MemoryFormat::Contiguous) return order;
  const bool is_2d = format == MemoryFormat::ChannelsLast;
  OPSMITH_CHECK(ndim == (is_2d ? 4 : 5),
                is_2d ? "channels_last needs 4" : "channels_last_3d needs 5", " dimensions, not ",
                ndim);
  for (std::size_t at = 1; at + 1 < ndim; ++at) std::swap(order[at], order[at + 1]);
  return order;
}

Shape dense_strides(Ints shape, Ints order) {
  detail::checked_numel(shape, DType::Bool);
  Shape strides = shape;
  std::int64_t step = 1;
  for (std::size_t at = shape.size(); at-- > 0;) {
    strides[order[at]] = step;
    step *= shape[order[at]] ? shape[order[at]] : 1;
  }
  return strides;
}

bool is_dense(const Tensor& tensor, Ints order) {
  std::int64_t step = 1;
  for (std::size_t at = order.size(); at-- > 0; step *= tensor.shape()[order[at]]) {
    if (tensor.shape()[order[at]] != 1 && tensor.strides()[order[at]] != step) return false;
  }
  return true;
}

bool is_dense(const Tensor& tensor) {
  if (tensor.is_contiguous()) return true;
  const Tensor* const tensors[] = {&tensor};
  return is_dense(tensor, memory_order(tensor.shape(), tensors));
}

Shape arrange(Ints shape, std::optional<MemoryFormat> format) {
  if (!format || format == MemoryFormat::Contiguous) return {};
  return dense_strides(shape, format_order(shape.size(), *format));
}

Shape preserve(Ints shape, const Tensor& tensor, std::optional<MemoryFormat> format) {
  if (format && format != MemoryFormat::Preserve) return arrange(shape, format);
  if (detail::equal(shape, tensor.shape()) && can_be_copied(tensor)) return tensor.strides();
  const Tensor* const tensors[] = {&tensor};
  return dense_strides(shape, memory_order(shape, tensors));
}

Shape follow_all(Ints shape, std::initializer_list<const Tensor*> tensors) {
  const auto all = [&](auto holds) {
    for (const Tensor* tensor : tensors) {
      if (!detail::equal(tensor->shape(), shape) || !holds(*tensor)) return false;
    }
    return true;
  };
  if (shape.size() < 2 || all([](const Tensor& tensor) { return tensor.is_contiguous(); }))
    return {};
  if (shape.size() == 4) {
    const Shape order = format_order(4, MemoryFormat::ChannelsLast);
    if (all([&](const Tensor& tensor) { return is_dense(tensor, order); }))
      return dense_strides(shape, order);
  }
  const Tensor& first = **tensors.begin();
  const auto is_alike = [&](const Tensor& tensor) {
    return detail::equal(tensor.strides(), first.strides());
  };
  if (all(is_alike) && can_be_copied(first)) return first.strides();
  return dense_strides(shape, memory_order(shape, {tensors.begin(), tensors.size()}));
}

}  // namespace opsmith::rule
