// Sums, products and truth.
#include "reducing.h"
#include "truth.h"

namespace opsmith {
namespace {

// Integers wrap around, so the narrow ones can be joined as int64 and cut down at the end.
template <class T>
decltype(auto) prepared(const Tensor& tensor) {
  if constexpr (std::is_same_v<T, bool>) {
    return with_dtype(tensor, DType::Bool);
  } else {
    return rounded_to<T>(tensor);
  }
}

template <bool Wanted>
void find(const Tensor& self, Dims dim, const Tensor& result) {
  backend::reduce(reducer::Finds<Wanted>(), target_of(result), self,
                  dim && dim->empty() ? 0 : dim_mask(self, dim));
}

}  // namespace

void reduce_sum(DType dtype, const detail::Operand& result, const Tensor& input, std::uint64_t dims,
                double divisor) {
  detail::with_element_type(dtype, [&]<class T>() {
    if constexpr (Integral<T>) {
      backend::reduce(reducer::Fold<functor::Add, std::int64_t>{{}, 0}, result, prepared<T>(input),
                      dims);
    } else {
      backend::reduce(reducer::Sum<Compute<T>>{{}, divisor}, result, prepared<T>(input), dims);
    }
  });
}

template <class T>
void sum_kernel(const Tensor& self, Dims dim, bool, std::optional<DType>, View<T> result) {
  reduce_sum(dtype_of<T>, target_of(result), self, dim_mask(self, dim));
}
OPSMITH_INSTANTIATE(sum_kernel);

template <class T>
void mean_kernel(const Tensor& self, Dims dim, bool, std::optional<DType>, View<T> result) {
  const std::uint64_t dims = dim_mask(self, dim);
  reduce_sum(dtype_of<T>, target_of(result), self, dims, double(reduced_count(self, dims)));
}
OPSMITH_INSTANTIATE(mean_kernel);

template <class T>
void prod_kernel(const Tensor& self, Dims dim, bool, std::optional<DType>, View<T> result) {
  using Input = std::conditional_t<Integral<T>, std::int64_t, Compute<T>>;
  using Product = reducer::Fold<functor::Mul, Input, Widest<T>>;
  if constexpr (std::is_same_v<T, bool>) {
    backend::reduce(reducer::Finds<false>(), target_of(result), self, dim_mask(self, dim));
  } else {
    backend::reduce(Product{{}, 1}, target_of(result), prepared<T>(self), dim_mask(self, dim));
  }
}
OPSMITH_INSTANTIATE(prod_kernel);

void any_kernel(const Tensor& self, Dims dim, bool, const Tensor& result) {
  find<true>(self, dim, result);
}
void all_kernel(const Tensor& self, Dims dim, bool, const Tensor& result) {
  find<false>(self, dim, result);
}

bool all_of(const Tensor& tensor) {
  if (tensor.numel() == 1) return scalar_of(tensor).to<bool>();
  const Tensor answer = scratch({}, DType::Bool);
  find<false>(tensor, std::nullopt, answer);
  return scalar_of(answer).to<bool>();
}

}  // namespace opsmith
