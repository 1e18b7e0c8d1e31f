#include "shape.h"

#include "portable.h"

namespace opsmith {
namespace {

void check_rank(std::size_t ndim) {
  OPSMITH_CHECK(ndim <= kMaxDims, "a tensor has at most ", kMaxDims, " dimensions, not ", ndim);
}

}  // namespace

Shape& Shape::operator=(const Shape& other) {
  const Ints sizes = other;
  count_ = 0;
  append(sizes);
  return *this;
}

void Shape::append(Ints sizes) {
  check_rank(count_ + sizes.size());
  std::size_t count = count_;
  for (const std::int64_t size : sizes) {
    sizes_[count++] = size;
    detail::keep_as_loop();
  }
  count_ = count;
}

namespace detail {

void fail_dim(std::int64_t dim, std::int64_t ndim) {
  try {
    OPSMITH_RAISE(Index, "dimension ", dim, " is out of range for a tensor with ", ndim,
                  ndim == 1 ? " dimension" : " dimensions");
  } catch (const Error& error) {
    throw DimError(error, dim, ndim);
  }
}

std::int64_t checked_numel(Ints shape, DType dtype) {
  check_rank(shape.size());
  // Strides are products of the other lengths, so those must fit even if one length is 0.
  std::int64_t bytes = itemsize(dtype);
  std::int64_t numel = 1;
  for (const std::int64_t size : shape) {
    OPSMITH_CHECK(size >= 0, "the shape ", shape, " has a negative length");
    OPSMITH_CHECK(!multiply_overflows(bytes, size ? size : 1, bytes), "the shape ", shape,
                  " is too large");
    numel *= size;
  }
  return numel;
}

}  // namespace detail
}  // namespace opsmith
