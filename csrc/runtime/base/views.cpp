// Views that reorder, add, drop or cut dimensions.
#include <algorithm>

#include "kernels.h"
#include "tensors.h"

namespace opsmith {
namespace {

// A view that is put together one dimension at a time.
struct Dims {
  Shape shape, strides;

  void add(std::int64_t size, std::int64_t stride) { shape.append(size), strides.append(stride); }
  void take(const Tensor& tensor, std::int64_t dim) {
    add(tensor.shape()[dim], tensor.strides()[dim]);
  }
  Tensor of(const Tensor& tensor, std::int64_t offset = 0) const {
    return tensor.as_strided(shape, strides, offset);
  }
};

template <class Predicate>
Dims dims_without(const Tensor& tensor, Predicate is_dropped) {
  Dims dims;
  for (std::int64_t dim = 0; dim < tensor.ndim(); ++dim) {
    if (!is_dropped(dim)) dims.take(tensor, dim);
  }
  return dims;
}

// A tensor without elements may have any strides, so that this could overflow.
std::int64_t offset_of(const Tensor& tensor, std::int64_t dim, std::int64_t index) {
  return tensor.numel() && index < tensor.size(dim) ? index * tensor.stride(dim) : 0;
}

}  // namespace

Tensor permute(const Tensor& self, Ints order) {
  OPSMITH_CHECK(rule::length(order) == self.ndim(), "the order ", order, " does not name each of ",
                self.ndim(), " dimensions");
  dim_mask(self, order);
  Dims dims;
  for (const std::int64_t dim : order) dims.take(self, wrap_dim(dim, self));
  return dims.of(self);
}

Tensor transpose(const Tensor& self, std::int64_t dim0, std::int64_t dim1) {
  dim0 = wrap_dim(dim0, self), dim1 = wrap_dim(dim1, self);
  Dims dims;
  for (std::int64_t dim = 0; dim < self.ndim(); ++dim)
    dims.take(self, dim == dim0 ? dim1 : dim == dim1 ? dim0 : dim);
  return dims.of(self);
}

Tensor t(const Tensor& self) {
  OPSMITH_CHECK(self.ndim() <= 2, "the tensor must have at most 2 dimensions, not ", self.ndim());
  return reverse_dims(self);
}

Tensor reverse_dims(const Tensor& self) {
  Dims dims;
  for (std::int64_t dim = self.ndim(); dim-- > 0;) dims.take(self, dim);
  return dims.of(self);
}

Tensor movedim(const Tensor& self, Ints source, Ints destination) {
  OPSMITH_CHECK(source.size() == destination.size(), "'source' ", source, " and 'destination' ",
                destination, " differ in length");
  const std::uint64_t moved = dim_mask(self, source), filled = dim_mask(self, destination);
  if (source.empty() || self.ndim() == 0) return alias_of(self);
  Shape order = self.shape();
  for (std::size_t i = 0; i < source.size(); ++i) order[wrap_dim(destination[i], self)] = source[i];
  for (std::int64_t at = 0, dim = 0; at < self.ndim(); ++at) {
    if (filled >> at & 1) continue;
    while (moved >> dim & 1) ++dim;
    order[at] = dim++;
  }
  return permute(self, order);
}

Tensor squeeze(const Tensor& self) {
  return dims_without(self, [&](std::int64_t dim) { return self.size(dim) == 1; }).of(self);
}

Tensor squeeze_dim(const Tensor& self, std::int64_t dim) {
  return squeeze_dims(self, Ints(&dim, 1));
}

Tensor squeeze_dims(const Tensor& self, Ints named) {
  const std::uint64_t mask = named.empty() ? 0 : dim_mask(self, named);
  return dims_without(self,
                      [&](std::int64_t dim) { return mask >> dim & 1 && self.size(dim) == 1; })
      .of(self);
}

Tensor unsqueeze(const Tensor& self, std::int64_t added) {
  added = wrap_dim(added, self.ndim() + 1);
  Dims dims;
  for (std::int64_t dim = 0; dim < self.ndim(); ++dim) {
    if (dim == added) dims.add(1, rule::multiply(self.size(dim), self.stride(dim)));
    dims.take(self, dim);
  }
  if (added == self.ndim()) dims.add(1, 1);
  return dims.of(self);
}

Tensor expand(const Tensor& self, Ints size, bool) {
  const std::int64_t added = rule::length(size) - self.ndim();
  OPSMITH_CHECK(added >= 0, "the shape ", self.shape(), " has more dimensions than ", size);
  Shape shape = size, strides = size;
  for (std::int64_t dim = rule::length(size); dim-- > 0;) {
    const std::int64_t old = dim < added ? 1 : self.size(dim - added);
    if (size[dim] == -1 && dim >= added) shape[dim] = old;
    OPSMITH_CHECK(shape[dim] == old || (old == 1 && shape[dim] >= 0), "the shape ", self.shape(),
                  " does not broadcast to ", size);
    if (shape[dim] != old || self.ndim() == 0) {
      strides[dim] = 0;
    } else {
      strides[dim] =
          dim < added ? rule::multiply(shape[dim + 1], strides[dim + 1]) : self.stride(dim - added);
    }
  }
  return self.as_strided(shape, strides);
}

Tensor broadcast_to(const Tensor& self, Ints size) { return expand(self, size, false); }

Tensor narrow(const Tensor& self, std::int64_t dim, std::int64_t start, std::int64_t length) {
  dim = wrap_dim(dim, self.ndim());
  const std::int64_t size = self.size(dim);
  OPSMITH_CHECK_INDEX(start >= -size && start <= size, "the start ", start,
                      " is out of range for dimension ", dim, " of length ", size);
  if (start < 0) start += size;
  OPSMITH_CHECK(length >= 0 && length <= size - start, "the length ", length, " from ", start,
                " does not fit in dimension ", dim, " of length ", size);
  Shape shape = self.shape();
  shape[dim] = length;
  return self.as_strided(shape, self.strides(), offset_of(self, dim, start));
}

Tensor narrow_tensor(const Tensor& self, std::int64_t dim, const Tensor& start,
                     std::int64_t length) {
  OPSMITH_CHECK(start.ndim() == 0 && detail::category(start.dtype()) == detail::Category::Integer,
                "'start' must be an integer without dimensions");
  return narrow(self, dim, index_of(start), length);
}

Tensor select(const Tensor& self, std::int64_t dropped, std::int64_t index) {
  dropped = wrap_dim(dropped, self.ndim());
  const std::int64_t size = self.size(dropped);
  OPSMITH_CHECK_INDEX(index >= -size && index < size, "index ", index,
                      " is out of range for dimension ", dropped, " of length ", size);
  return dims_without(self, [&](std::int64_t dim) { return dim == dropped; })
      .of(self, offset_of(self, dropped, index < 0 ? index + size : index));
}

Tensor diagonal(const Tensor& self, std::int64_t offset, std::int64_t dim1, std::int64_t dim2) {
  dim1 = wrap_dim(dim1, self), dim2 = wrap_dim(dim2, self);
  OPSMITH_CHECK(dim1 != dim2, "'dim1' and 'dim2' are both dimension ", dim1);
  offset = std::clamp(offset, -self.size(dim1), self.size(dim2));
  const std::int64_t row = std::max<std::int64_t>(-offset, 0),
                     column = std::max<std::int64_t>(offset, 0);
  Dims dims = dims_without(self, [&](std::int64_t dim) { return dim == dim1 || dim == dim2; });
  dims.add(std::min(self.size(dim1) - row, self.size(dim2) - column),
           rule::add(self.stride(dim1), self.stride(dim2)));
  return dims.of(self, offset_of(self, dim1, row) + offset_of(self, dim2, column));
}

Tensor as_strided(const Tensor& self, Ints size, Ints stride, std::optional<std::int64_t> offset) {
  OPSMITH_CHECK(offset.value_or(0) >= 0, "'storage_offset' cannot be negative");
  return self.as_strided(size, stride, offset ? *offset - storage_offset(self) : 0);
}

Tensor detach(const Tensor& self) { return self; }

Tensor positive(const Tensor& self) {
  OPSMITH_CHECK(self.dtype() != DType::Bool, "a tensor of bool has no sign");
  return self;
}

}  // namespace opsmith
