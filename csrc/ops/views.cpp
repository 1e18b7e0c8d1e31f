#include "kernels.h"

namespace opsmith {
namespace {

// `size`, with its -1 worked out.
Shape resolve(Ints size, const Tensor& tensor) {
  Shape shape = size;
  std::int64_t* unknown = nullptr;
  for (std::size_t dim = 0; dim < shape.size(); ++dim) {
    OPSMITH_CHECK(shape[dim] >= -1, "the shape ", size, " has a negative length");
    if (shape[dim] != -1) continue;
    OPSMITH_CHECK(!unknown, "the shape ", size, " has more than one -1");
    unknown = &(shape[dim] = 1);
  }
  const std::int64_t known = detail::checked_numel(shape, tensor.dtype());
  OPSMITH_CHECK(!unknown || known || tensor.numel(), "the -1 in the shape ", size,
                " could be any length, since another is 0");
  OPSMITH_CHECK(unknown ? known && tensor.numel() % known == 0 : known == tensor.numel(),
                "the shape ", size, " does not hold ", tensor.numel(), " elements");
  if (unknown) *unknown = tensor.numel() / known;
  return shape;
}

Shape contiguous_strides(Ints shape) {
  Shape strides = shape;
  std::int64_t step = 1;
  for (std::size_t dim = shape.size(); dim-- > 0;) {
    strides[dim] = step;
    step *= shape[dim] ? shape[dim] : 1;
  }
  return strides;
}

}  // namespace

// Old dimensions that continue one another form a run of evenly spaced elements. The new
// dimensions can divide a run up, but cannot span two.
Tensor view(const Tensor& self, Ints size) {
  const Shape shape = resolve(size, self);
  if (self.is_contiguous()) return self.as_strided(shape, contiguous_strides(shape));
  Shape strides = shape;
  std::int64_t old = self.ndim() - 1;
  std::int64_t step = 1;
  std::int64_t left = 1;  // How many steps of that size the current run has yet to give.
  for (std::size_t dim = shape.size(); dim-- > 0;) {
    if (left == 1 && shape[dim] != 1) {
      for (; old >= 0; --old) {
        if (self.size(old) == 1) continue;
        if (left == 1) step = self.stride(old);
        if (self.stride(old) != step * left) break;
        left *= self.size(old);
      }
    }
    OPSMITH_CHECK(left % shape[dim] == 0, "a tensor with the shape ", self.shape(),
                  " and the strides ", self.strides(), " cannot be viewed with the shape ", shape);
    strides[dim] = step;
    step *= shape[dim];
    left /= shape[dim];
  }
  return self.as_strided(shape, strides);
}

Tensor transpose(const Tensor& self, std::int64_t dim0, std::int64_t dim1) {
  // A tensor without dimensions takes 0 and -1, as if it had one.
  const std::int64_t ndim = self.ndim() ? self.ndim() : 1;
  dim0 = wrap_dim(dim0, ndim), dim1 = wrap_dim(dim1, ndim);
  if (dim0 == dim1) return self;
  Shape shape = self.shape(), strides = self.strides();
  std::swap(shape[dim0], shape[dim1]);
  std::swap(strides[dim0], strides[dim1]);
  return self.as_strided(shape, strides);
}

}  // namespace opsmith
