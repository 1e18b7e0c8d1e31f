#include "elementwise.h"
#include "maths/arithmetic.h"

namespace opsmith {
namespace {

template <class T, class Functor>
void round_with(const Functor& functor, const Tensor& self, View<T> result) {
  if constexpr (!Integral<T>) {
    map<T>(functor, result, self);
  } else if (result.data() != self.view<const T>().data()) {
    copy(borrowed(result), self);
  }
}

}  // namespace

OPSMITH_UNARY(neg_kernel, Neg, View<T>);
OPSMITH_UNARY(abs_kernel, Abs, const Tensor&);
OPSMITH_UNARY(sign_kernel, Sign, View<T>);
OPSMITH_UNARY(square_kernel, Square, View<T>);
OPSMITH_UNARY(relu_kernel, Relu, View<T>);

template <class T>
void floor_kernel(const Tensor& self, View<T> result) {
  round_with(functor::Floor(), self, result);
}
OPSMITH_INSTANTIATE(floor_kernel);

template <class T>
void ceil_kernel(const Tensor& self, View<T> result) {
  round_with(functor::Ceil(), self, result);
}
OPSMITH_INSTANTIATE(ceil_kernel);

template <class T>
void trunc_kernel(const Tensor& self, View<T> result) {
  round_with(functor::Trunc(), self, result);
}
OPSMITH_INSTANTIATE(trunc_kernel);

template <class T>
void round_kernel(const Tensor& self, std::int64_t decimals, View<T> result) {
  OPSMITH_CHECK(!Integral<T> || decimals >= 0, "'decimals' cannot be negative for ", dtype_of<T>);
  if (decimals == 0 || Integral<T>) return round_with(functor::Round(), self, result);
  const auto scale = convert<Compute<T>>(std::pow(10.0, std::abs(double(decimals))));
  round_with(functor::RoundDecimals<Compute<T>>{scale, decimals > 0}, self, result);
}
OPSMITH_INSTANTIATE(round_kernel);

}  // namespace opsmith
