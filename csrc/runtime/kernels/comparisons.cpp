#include "elementwise.h"
#include "maths/logic.h"

namespace opsmith {
namespace {

template <class T, class Functor>
void compare(const Tensor& self, const Tensor& other, View<bool> result) {
  // A number that the dtype cannot hold lies beyond every element, and must not wrap around.
  if (Integral<T> && is_number(other) && !detail::fits(scalar_of(other), dtype_of<T>)) {
    return fill(borrowed(result), Functor()(0.0, scalar_of(other).to<double>()));
  }
  map<T>(Functor(), result, self, other);
}

template <class T, class Functor>
void test(const Tensor& self, bool for_integers, View<bool> result) {
  if constexpr (Integral<T>) {
    fill(borrowed(result), for_integers);
  } else {
    map<T>(Functor(), result, self);
  }
}

}  // namespace

#define OPSMITH_COMPARISON(kernel, Functor)                                 \
  template <class T>                                                        \
  void kernel(const Tensor& self, const Tensor& other, View<bool> result) { \
    compare<T, functor::Functor>(self, other, result);                      \
  }                                                                         \
  OPSMITH_INSTANTIATE(kernel)

OPSMITH_COMPARISON(eq_kernel, Equal);
OPSMITH_COMPARISON(ne_kernel, NotEqual);
OPSMITH_COMPARISON(lt_kernel, Less);
OPSMITH_COMPARISON(le_kernel, LessEqual);
OPSMITH_COMPARISON(gt_kernel, Greater);
OPSMITH_COMPARISON(ge_kernel, GreaterEqual);

template <class T>
void isnan_kernel(const Tensor& self, View<bool> result) {
  test<T, functor::IsNan>(self, false, result);
}
OPSMITH_INSTANTIATE(isnan_kernel);

template <class T>
void isinf_kernel(const Tensor& self, View<bool> result) {
  test<T, functor::IsInf>(self, false, result);
}
OPSMITH_INSTANTIATE(isinf_kernel);

template <class T>
void isfinite_kernel(const Tensor& self, View<bool> result) {
  test<T, functor::IsFinite>(self, true, result);
}
OPSMITH_INSTANTIATE(isfinite_kernel);

template <class T>
void isclose_kernel(const Tensor& self, const Tensor& other, double rtol, double atol,
                    bool equal_nan, View<bool> result) {
  OPSMITH_CHECK(rtol >= 0 && atol >= 0, "the tolerances must be 0 or more, not ", rtol, " and ",
                atol);
  if (Integral<T> && rtol == 0 && atol < 1) return map<T>(functor::Equal(), result, self, other);
  using C = std::conditional_t<Integral<T>, double, Compute<T>>;
  map<C>(functor::IsClose<C>{Real<C>(rtol), Real<C>(atol), equal_nan}, result, self, other);
}
OPSMITH_INSTANTIATE(isclose_kernel);

}  // namespace opsmith
