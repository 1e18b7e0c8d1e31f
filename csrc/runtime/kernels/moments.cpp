// Variances, norms and logsumexp.
#include "maths/logic.h"
#include "reducing.h"

namespace opsmith {
namespace {

// In two passes, which keeps it accurate when the mean is far from 0.
template <class T>
void spread(const Tensor& self, Dims dim, Scalar correction, double root, const Tensor& result) {
  OPSMITH_CHECK(!correction.is_complex(), "'correction' cannot be complex");
  const std::uint64_t dims = dim_mask(self, dim);
  const auto count = double(reduced_count(self, dims));
  const Tensor means = scratch(result.shape(), dtype_of<Widest<T>>);
  reduce_sum(means.dtype(), target_of(means), self, dims, count);
  const double divisor = std::max(count - correction.to<double>(), 0.0);
  backend::reduce(reducer::Moment<T, true>{2, divisor, root}, target_of(result), self, dims,
                  &means);
}

template <class T>
void take_norm(const Tensor& self, double p, Dims dim, const Tensor& result) {
  OPSMITH_CHECK(is_complex(self) <= Complex<T>, "a complex tensor needs a complex 'dtype'");
  const std::uint64_t dims = dim_mask(self, dim);
  if (p == 2)
    return backend::reduce(reducer::Moment<T, true>{2, 1, 2}, target_of(result), self, dims);
  if (!std::isinf(p))
    return backend::reduce(reducer::Moment<T, false>{p, 1, p ? p : 1}, target_of(result), self,
                           dims);
  const Tensor magnitudes = scratch(self.shape(), dtype_of<Real<T>>);
  map<T>(functor::Abs(), magnitudes, self);
  reduce_extreme(p > 0, target_of(result), magnitudes, dims);
}

}  // namespace

template <class T>
void var_kernel(const Tensor& self, Dims dim, std::optional<Scalar> correction, bool,
                const Tensor& result) {
  spread<Compute<T>>(self, dim, correction.value_or(1), 1, result);
}
OPSMITH_INSTANTIATE(var_kernel);

template <class T>
void var_unbiased_kernel(const Tensor& self, Dims dim, bool unbiased, bool, const Tensor& result) {
  spread<Compute<T>>(self, dim, unbiased, 1, result);
}
OPSMITH_INSTANTIATE(var_unbiased_kernel);

template <class T>
void var_named_kernel(const Tensor& self, bool unbiased, bool, const Tensor& result) {
  spread<Compute<T>>(self, std::nullopt, unbiased, 1, result);
}
OPSMITH_INSTANTIATE(var_named_kernel);

template <class T>
void var_whole_kernel(const Tensor& self, bool unbiased, const Tensor& result) {
  spread<Compute<T>>(self, std::nullopt, unbiased, 1, result);
}
OPSMITH_INSTANTIATE(var_whole_kernel);

template <class T>
void std_kernel(const Tensor& self, Dims dim, std::optional<Scalar> correction, bool,
                const Tensor& result) {
  spread<Compute<T>>(self, dim, correction.value_or(1), 2, result);
}
OPSMITH_INSTANTIATE(std_kernel);

template <class T>
void std_unbiased_kernel(const Tensor& self, Dims dim, bool unbiased, bool, const Tensor& result) {
  spread<Compute<T>>(self, dim, unbiased, 2, result);
}
OPSMITH_INSTANTIATE(std_unbiased_kernel);

template <class T>
void std_named_kernel(const Tensor& self, bool unbiased, bool, const Tensor& result) {
  spread<Compute<T>>(self, std::nullopt, unbiased, 2, result);
}
OPSMITH_INSTANTIATE(std_named_kernel);

template <class T>
void std_whole_kernel(const Tensor& self, bool unbiased, const Tensor& result) {
  spread<Compute<T>>(self, std::nullopt, unbiased, 2, result);
}
OPSMITH_INSTANTIATE(std_whole_kernel);

template <class T>
void norm_kernel(const Tensor& self, std::optional<double> p, Dims dim, bool, std::optional<DType>,
                 const Tensor& result) {
  take_norm<Compute<T>>(self, p.value_or(2), dim, result);
}
OPSMITH_INSTANTIATE(norm_kernel);

template <class T>
void norm_named_kernel(const Tensor& self, NormP, Dims dim, bool, std::optional<DType>,
                       const Tensor& result) {
  take_norm<Compute<T>>(self, 2, dim, result);
}
OPSMITH_INSTANTIATE(norm_named_kernel);

template <class T>
void logsumexp_kernel(const Tensor& self, Ints dim, bool, View<T> result) {
  using C = Compute<T>;
  if (self.numel() == 0) return fill(borrowed(result), -std::numeric_limits<double>::infinity());
  const std::uint64_t dims = dim_mask(self, dim);
  const Tensor shifts = scratch(kept_shape(self, dims), dtype_of<Real<T>>);
  reduce_extreme(true, target_of(shifts), real(self), dims);
  map<Real<T>>(functor::FiniteOrZero(), shifts, shifts);
  const Tensor terms =
      empty_beside(self, self.shape(), dtype_of<C>, rule::follow(self.shape(), self));
  map<C>(functor::ExpOfDifference(), terms, self, shifts);
  const Tensor sums = scratch(result.shape(), dtype_of<C>);
  reduce_sum(dtype_of<C>, target_of(sums), terms, dims);
  map<C>(functor::ShiftedLog(), result, sums, view(shifts, result.shape()));
}
OPSMITH_INSTANTIATE(logsumexp_kernel);

}  // namespace opsmith
