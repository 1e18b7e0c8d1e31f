#include "rules.h"

namespace opsmith::rule {
namespace {

void check_no_overflow(bool overflows) {
  OPSMITH_CHECK(!overflows, "a length of the result does not fit in 64 bits");
}

}  // namespace

Shape broadcast_all(Tensors tensors) {
  const Tensor* longest = *tensors.begin();
  for (const Tensor* tensor : tensors) {
    if (tensor->ndim() > longest->ndim()) longest = tensor;
  }
  Shape shape = longest->shape();
  for (const Tensor* tensor : tensors) {
    if (tensor == longest || detail::equal(tensor->shape(), shape)) continue;
    const Ints sizes = tensor->shape();
    for (std::size_t dim = 0; dim < sizes.size(); ++dim) {
      std::int64_t& size = shape[shape.size() - sizes.size() + dim];
      OPSMITH_CHECK(size == 1 || sizes[dim] == 1 || size == sizes[dim], "the shapes ", Ints(shape),
                    " and ", sizes, " do not broadcast");
      if (size == 1) size = sizes[dim];
    }
  }
  return shape;
}

Shape reduce(const Tensor& tensor, std::optional<Ints> dims, bool keepdim) {
  std::uint64_t reduced = dims && !dims->empty() ? 0 : ~std::uint64_t{0};
  for (const std::int64_t dim : dims.value_or(Ints())) {
    const auto bit = std::uint64_t{1} << wrap_dim(dim, max(tensor.ndim(), 1));
    OPSMITH_CHECK(!(reduced & bit), "dimension ", dim, " is given twice");
    reduced |= bit;
  }
  Shape shape;
  for (std::int64_t dim = 0; dim < tensor.ndim(); ++dim) {
    if (!(reduced >> dim & 1)) {
      shape.append(tensor.shape()[dim]);
    } else if (keepdim) {
      shape.append(1);
    }
  }
  return shape;
}

Shape reduce(const Tensor& tensor, std::optional<std::int64_t> dim, bool keepdim) {
  return reduce(tensor, dim ? Ints(&*dim, 1) : Ints(), keepdim);
}

Shape resize(const Tensor& tensor, std::int64_t dim, std::int64_t size) {
  Shape shape = tensor.shape();
  shape[wrap_dim(dim, tensor.ndim())] = size;
  return shape;
}

std::int64_t add(std::int64_t a, std::int64_t b) {
  check_no_overflow(detail::add_overflows(a, b, a));
  return a;
}

std::int64_t subtract(std::int64_t a, std::int64_t b) {
  check_no_overflow(detail::subtract_overflows(a, b, a));
  return a;
}

std::int64_t multiply(std::int64_t a, std::int64_t b) {
  check_no_overflow(detail::multiply_overflows(a, b, a));
  return a;
}

std::int64_t floor_divide(std::int64_t a, std::int64_t b) {
  if (b == -1) return subtract(0, a);
  const std::int64_t remainder = modulo(a, b);
  return a / b - (remainder != a % b);
}

std::int64_t modulo(std::int64_t a, std::int64_t b) {
  OPSMITH_CHECK(b != 0, "the result's shape needs a division by zero");
  const std::int64_t remainder = b == -1 ? 0 : a % b;
  return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

Ints slice(Ints sizes, std::optional<std::int64_t> begin, std::optional<std::int64_t> end) {
  const std::int64_t count = length(sizes);
  const auto clamp = [&](std::int64_t at) { return min(max(at < 0 ? at + count : at, 0), count); };
  const std::int64_t first = clamp(begin.value_or(0));
  return sizes.subspan(first, max(clamp(end.value_or(count)) - first, 0));
}

}  // namespace opsmith::rule
