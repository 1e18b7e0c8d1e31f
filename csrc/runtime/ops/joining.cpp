// Operators that only copy pieces of tensors to new places.
#include <algorithm>

#include "base/tensors.h"
#include "kernels.h"

namespace opsmith {
namespace {

bool is_passed_over(const Tensor& tensor) { return tensor.ndim() == 1 && tensor.numel() == 0; }

// Channels last if the strides grow in that order, whether or not there are gaps. Strides that
// would suit the plain order as well count as that.
MemoryFormat likeliest_format(const Tensor& tensor) {
  if ((tensor.ndim() != 4 && tensor.ndim() != 5) || tensor.numel() == 0 || tensor.stride(1) == 0)
    return MemoryFormat::Contiguous;
  const auto format =
      tensor.ndim() == 4 ? MemoryFormat::ChannelsLast : MemoryFormat::ChannelsLast3d;
  const Shape order = rule::format_order(tensor.ndim(), format);
  std::int64_t span = 0;
  for (std::size_t at = order.size(); at-- > 0;) {
    const std::int64_t stride = tensor.stride(order[at]);
    if (stride < span || (at == 0 && span == tensor.stride(1))) return MemoryFormat::Contiguous;
    span = stride * tensor.size(order[at]);
  }
  return format;
}

// Each rolled dimension doubles the number of pieces, so there are no more of them than elements.
void copy_rolled(const Tensor& target, const Tensor& source, Ints shifts, std::int64_t dim) {
  while (dim < source.ndim() && shifts[dim] == 0) ++dim;
  if (dim == source.ndim()) return copy(target, source);
  const std::int64_t shift = shifts[dim], rest = source.size(dim) - shift;
  copy_rolled(narrow(target, dim, shift, rest), narrow(source, dim, 0, rest), shifts, dim + 1);
  copy_rolled(narrow(target, dim, 0, shift), narrow(source, dim, rest, shift), shifts, dim + 1);
}

}  // namespace

Shape cat_shape(std::span<const Tensor> tensors, std::int64_t dim) {
  OPSMITH_CHECK(!tensors.empty(), "'tensors' is empty");
  const auto first = std::ranges::find_if_not(tensors, is_passed_over);
  if (first == tensors.end()) return Shape{0};
  OPSMITH_CHECK(first->ndim() > 0, "a tensor without dimensions cannot be joined; use stack");
  dim = wrap_dim(dim, first->ndim());
  Shape shape = first->shape();
  std::int64_t total = 0;
  for (const Tensor& tensor : tensors) {
    if (is_passed_over(tensor)) continue;
    if (tensor.ndim() == first->ndim()) shape[dim] = tensor.size(dim);
    OPSMITH_CHECK(detail::equal(shape, tensor.shape()), "tensor ", &tensor - tensors.data(),
                  " has the shape ", tensor.shape(), ", which must agree with ", first->shape(),
                  " outside dimension ", dim);
    total = rule::add(total, shape[dim]);
  }
  shape[dim] = total;
  return shape;
}

Shape cat_strides(std::span<const Tensor> tensors, std::int64_t dim) {
  if (tensors.empty()) return {};
  const MemoryFormat format = likeliest_format(tensors[0]);
  const bool all_agree = std::ranges::all_of(
      tensors, [&](const Tensor& tensor) { return likeliest_format(tensor) == format; });
  return all_agree && format != MemoryFormat::Contiguous
             ? rule::arrange(cat_shape(tensors, dim), format)
             : Shape();
}

void cat(std::span<const Tensor> tensors, std::int64_t dim, const Tensor& result) {
  std::int64_t start = 0;
  for (const Tensor& tensor : tensors) {
    if (is_passed_over(tensor)) continue;
    copy(narrow(result, dim, start, tensor.size(dim)), tensor);
    start += tensor.size(dim);
  }
}

Shape stack_shape(std::span<const Tensor> tensors, std::int64_t dim) {
  OPSMITH_CHECK(!tensors.empty(), "'tensors' is empty");
  const Ints shape = tensors[0].shape();
  for (const Tensor& tensor : tensors) {
    OPSMITH_CHECK(detail::equal(shape, tensor.shape()), "tensor ", &tensor - tensors.data(),
                  " has the shape ", tensor.shape(), ", but the first has ", shape);
  }
  dim = wrap_dim(dim, tensors[0].ndim() + 1);
  return rule::sizes(shape.first(dim), static_cast<std::int64_t>(tensors.size()),
                     shape.subspan(dim));
}

void stack(std::span<const Tensor> tensors, std::int64_t dim, const Tensor& result) {
  for (const Tensor& tensor : tensors) copy(select(result, dim, &tensor - tensors.data()), tensor);
}

void flip(const Tensor& self, Ints dims, const Tensor& result) {
  const std::uint64_t mask = dims.empty() ? 0 : dim_mask(self, dims);
  Shape strides = self.strides();
  std::int64_t offset = 0;
  for (std::int64_t dim = 0; dim < self.ndim() && self.numel(); ++dim) {
    if (!(mask >> dim & 1) || self.size(dim) == 1) continue;
    offset += (self.size(dim) - 1) * strides[dim];
    strides[dim] = -strides[dim];
  }
  copy(result, self.as_strided(self.shape(), strides, offset));
}

Shape roll_strides(const Tensor& self, Ints, Ints dims) {
  return dims.empty() ? Shape() : rule::arrange(self.shape(), likeliest_format(self));
}

void roll(const Tensor& self, Ints shifts, Ints dims, const Tensor& result) {
  OPSMITH_CHECK(shifts.size() == std::max<std::size_t>(dims.size(), 1), "there are ", shifts.size(),
                " shifts for the dimensions ", dims);
  if (dims.empty())
    return roll(reshape(self, Shape{self.numel()}), shifts, Shape{0},
                view(result, Shape{self.numel()}));
  Shape by_dim;
  for (std::int64_t dim = 0; dim < self.ndim(); ++dim) by_dim.append(0);
  for (std::size_t i = 0; i < dims.size(); ++i) {
    const std::int64_t dim = wrap_dim(dims[i], self.ndim());
    if (self.numel())
      by_dim[dim] = (by_dim[dim] + rule::modulo(shifts[i], self.size(dim))) % self.size(dim);
  }
  copy_rolled(result, self, by_dim, 0);
}

}  // namespace opsmith
