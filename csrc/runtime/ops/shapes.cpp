// The rules that the declarations name as C++ functions, for operators whose kernels are elsewhere.
#include <cmath>

#include "base/tensors.h"
#include "kernels.h"

namespace opsmith {
namespace {

using Bound = std::optional<Tensor>;

}  // namespace

Shape arange_shape(Scalar end, OPSMITH_OPTIONS) {
  return arange_shape(0, end, 1, std::nullopt, layout, std::nullopt, pin_memory, false);
}

Shape arange_shape(Scalar start, Scalar end, Scalar step, OPSMITH_OPTIONS) {
  check_options(layout, pin_memory);
  const DType dtype = rule::promote(start, end, step);
  OPSMITH_CHECK(rule::real(dtype) == dtype, "complex numbers have no order to count in");
  const double first = start.to<double>(), last = end.to<double>(), stride = step.to<double>();
  OPSMITH_CHECK(std::isfinite(first) && std::isfinite(last), "cannot count from ", first, " to ",
                last);
  OPSMITH_CHECK(stride > 0 ? last >= first : stride < 0 && last <= first, "steps of ", stride,
                " do not lead from ", first, " to ", last);
  double count = std::ceil((last - first) / stride);
  if (rule::is_exact(dtype)) {
    const auto exact = [](Scalar x) {
      return x.dtype() == DType::UInt64 ? __int128{x.to<std::uint64_t>()}
                                        : __int128{x.to<std::int64_t>()};
    };
    const __int128 whole =
        (exact(end) - exact(start) + exact(step) - (stride > 0 ? 1 : -1)) / exact(step);
    if (whole <= INT64_MAX) return {static_cast<std::int64_t>(whole < 0 ? 0 : whole)};
  }
  OPSMITH_CHECK(count < 0x1p63, "there would be ", count, " elements");
  return {static_cast<std::int64_t>(count)};
}

DType linspace_dtype(const Tensor& start, const Tensor& end, std::int64_t, OPSMITH_OPTIONS) {
  check_options(layout, pin_memory);
  return rule::natural(is_complex(start) || is_complex(end) ? DType::Complex128 : DType::Float64);
}

DType square_dtype(const Tensor& self) {
  return self.dtype() == DType::Bool ? DType::Int64 : self.dtype();
}

Shape clamp_shape(const Tensor& self, const Bound& min, const Bound& max) {
  OPSMITH_CHECK(min || max, "'min' and 'max' cannot both be None");
  return rule::broadcast(self, min.value_or(self), max.value_or(self));
}

Shape clamp_strides(const Tensor& self, const Bound& min, const Bound& max) {
  const auto unless_number = [&](const Bound& bound) {
    return bound && !is_number(*bound) ? *bound : self;
  };
  return rule::follow(clamp_shape(self, min, max), self, unless_number(min), unless_number(max));
}

Shape index_select_shape(const Tensor& self, std::int64_t dim, const Tensor& index) {
  OPSMITH_CHECK(index.ndim() <= 1, "'index' must have one dimension, but has the shape ",
                index.shape());
  dim = wrap_dim(dim, self);
  OPSMITH_CHECK(self.ndim() > 0 || index.numel() == 1,
                "a tensor without dimensions takes one index, not ", index.numel());
  Shape shape = self.shape();
  if (self.ndim()) shape[dim] = index.numel();
  return shape;
}

Shape truth_shape(const Tensor& self, std::optional<Ints> dim, bool keepdim) {
  return dim && dim->empty() ? Shape(self.shape()) : rule::reduce(self, dim, keepdim);
}

DType truth_dtype(const Tensor& self, std::optional<Ints>, bool) {
  return self.dtype() == DType::UInt8 ? DType::UInt8 : DType::Bool;
}

Shape topk_shape(const Tensor& self, std::int64_t k, std::int64_t dim, bool, bool) {
  dim = wrap_dim(dim, self);
  const std::int64_t size = at_least_1d(self).size(dim);
  OPSMITH_CHECK(k >= !self.ndim() && k <= size, "'k' is ", k, ", but dimension ", dim,
                " has the length ", size);
  Shape shape = self.shape();
  if (self.ndim()) shape[dim] = k;
  return shape;
}

Shape matmul_shape(const Tensor& a, const Tensor& b) {
  OPSMITH_CHECK(a.dtype() == b.dtype(), "the factors have the dtypes ", a.dtype(), " and ",
                b.dtype(), "; convert one of them");
  OPSMITH_CHECK(a.ndim() && b.ndim() && a.size(-1) == b.size(b.ndim() > 1 ? -2 : -1), "the shapes ",
                a.shape(), " and ", b.shape(), " cannot be multiplied");
  Shape shape;
  for (std::int64_t back = std::max(a.ndim(), b.ndim()); back > 2; --back) {
    const std::int64_t left = back <= a.ndim() ? a.size(-back) : 1,
                       right = back <= b.ndim() ? b.size(-back) : 1;
    OPSMITH_CHECK(left == right || left == 1 || right == 1, "the batches of ", a.shape(), " and ",
                  b.shape(), " do not broadcast");
    shape.append(left == 1 ? right : left);
  }
  if (a.ndim() > 1) shape.append(a.size(-2));
  if (b.ndim() > 1) shape.append(b.size(-1));
  return shape;
}

Shape addmm_shape(const Tensor& self, const Tensor& mat1, const Tensor& mat2, Scalar, Scalar) {
  OPSMITH_CHECK(self.dtype() == mat1.dtype(), "'input' has the dtype ", self.dtype(),
                ", but 'mat1' has ", mat1.dtype());
  return broadcast_to(self, matmul_shape(mat1, mat2)).shape();
}

}  // namespace opsmith
