// Views, and at need copies, that give the same bytes another shape or dtype.
#include "kernels.h"
#include "tensors.h"

namespace opsmith {
namespace {

// `size`, with its -1 worked out.
Shape resolve(Ints size, std::int64_t numel) {
  Shape shape = size;
  std::int64_t* unknown = nullptr;
  for (std::size_t dim = 0; dim < shape.size(); ++dim) {
    OPSMITH_CHECK(shape[dim] >= -1, "the shape ", size, " has a negative length");
    if (shape[dim] != -1) continue;
    OPSMITH_CHECK(!unknown, "the shape ", size, " has more than one -1");
    unknown = &(shape[dim] = 1);
  }
  const std::int64_t known = detail::checked_numel(shape, DType::Bool);
  OPSMITH_CHECK(!unknown || known || numel, "the -1 in the shape ", size,
                " could be any length, since another is 0");
  OPSMITH_CHECK(unknown ? known && numel % known == 0 : known == numel, "the shape ", size,
                " does not hold ", numel, " elements");
  if (unknown) *unknown = numel / known;
  return shape;
}

// Old dimensions that continue one another form a run of evenly spaced elements. The new
// dimensions can divide a run up, but cannot span two.
std::optional<Tensor> try_view(const Tensor& self, Ints shape) {
  if (self.is_contiguous()) return self.as_strided(shape, rule::contiguous_strides(shape));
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
    if (left % shape[dim] != 0) return std::nullopt;
    strides[dim] = step;
    step *= shape[dim];
    left /= shape[dim];
  }
  return self.as_strided(shape, strides);
}

// `shape` with `sizes` in place of the dimensions from `first` to `last`.
Shape spliced(Ints shape, std::int64_t first, std::int64_t last, Ints sizes) {
  return rule::sizes(shape.first(first), sizes, shape.subspan(last + 1));
}

Tensor part_of_complex(const Tensor& self, int part) {
  Shape strides = self.strides();
  for (std::size_t dim = 0; dim < strides.size(); ++dim)
    strides[dim] = rule::multiply(strides[dim], 2);
  const detail::TensorImpl& impl = detail::impl(self);
  const DType dtype = rule::real(self.dtype());
  return place(impl.storage, impl.origin + (self.numel() ? part * itemsize(dtype) : 0),
               self.shape(), strides, dtype);
}

}  // namespace

Tensor view(const Tensor& self, Ints size) {
  const Shape shape = resolve(size, self.numel());
  std::optional<Tensor> result = try_view(self, shape);
  OPSMITH_CHECK(result, "a tensor with the shape ", self.shape(), " and the strides ",
                self.strides(), " cannot be viewed with the shape ", shape, "; use reshape");
  return *std::move(result);
}

Tensor reshape(const Tensor& self, Ints size) {
  const Shape shape = resolve(size, self.numel());
  std::optional<Tensor> result = try_view(self, shape);
  return *(result ? std::move(result) : try_view(in_rows(self, self.dtype()), shape));
}

Tensor flatten(const Tensor& self, std::int64_t start_dim, std::int64_t end_dim) {
  const std::int64_t first = wrap_dim(start_dim, self), last = wrap_dim(end_dim, self);
  OPSMITH_CHECK(first <= last, "'start_dim' is ", start_dim, ", which comes after 'end_dim' ",
                end_dim);
  if (first == last) return at_least_1d(self);
  const std::int64_t size =
      detail::checked_numel(self.shape().subspan(first, last + 1 - first), DType::Bool);
  return reshape(self, spliced(self.shape(), first, last, Shape{size}));
}

Tensor unflatten(const Tensor& self, std::int64_t dim, Ints sizes) {
  dim = wrap_dim(dim, self.ndim());
  OPSMITH_CHECK(!sizes.empty(), "'sizes' is empty");
  return view(self, spliced(self.shape(), dim, dim, resolve(sizes, self.size(dim))));
}

Tensor view_dtype(const Tensor& self, DType dtype) {
  const std::int64_t old_size = itemsize(self.dtype()), size = itemsize(dtype);
  const detail::TensorImpl& impl = detail::impl(self);
  Shape shape = self.shape(), strides = self.strides();
  const auto rescale = [&](std::int64_t& count, const char* what) {
    count = rule::multiply(count, old_size);
    OPSMITH_CHECK(count % size == 0, what, " is not a whole number of ", dtype);
    count /= size;
  };
  if (size != old_size) {
    OPSMITH_CHECK(self.ndim() > 0 && (self.stride(-1) == 1 || self.size(-1) <= 1),
                  "the last dimension must be contiguous, for ", self.dtype(), " to be viewed as ",
                  dtype);
    rescale(shape[shape.size() - 1], "the last dimension");
    strides[shape.size() - 1] = 1;
    for (std::size_t dim = 0; dim + 1 < shape.size(); ++dim) rescale(strides[dim], "a stride");
  }
  OPSMITH_CHECK(self.numel() == 0 || detail::is_aligned(impl.data(), dtype),
                "the first element is not aligned for ", dtype);
  return place(impl.storage, impl.origin, shape, strides, dtype);
}

Tensor real(const Tensor& self) { return is_complex(self) ? part_of_complex(self, 0) : self; }

Tensor imag(const Tensor& self) {
  OPSMITH_CHECK(is_complex(self), "a tensor of ", self.dtype(), " has no imaginary part");
  return part_of_complex(self, 1);
}

}  // namespace opsmith
