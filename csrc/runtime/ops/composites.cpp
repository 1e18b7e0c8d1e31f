// Operators that return what they have made from other operators, on whichever device.
#include "base/tensors.h"
#include "dispatch/backends.h"
#include "kernels.h"
#include "kernels/truth.h"

namespace opsmith {
namespace {

using detail::place_of;
using device::box_none;

// Only one element on the CPU can join a tensor on another device.
Tensor new_answers(const Tensor& self, const Tensor& other) {
  OPSMITH_CHECK(place_of(self).has_data() && place_of(other).has_data(),
                "the result depends on the values, which a meta or fake tensor does not have");
  OPSMITH_CHECK(self.device() == other.device() || (is_cpu(other) && other.ndim() == 0),
                "the tensors are on ", self.device(), " and ", other.device(),
                "; move one of them");
  const Shape shape = rule::broadcast(self, other);
  return empty_beside(self, shape, DType::Bool, rule::follow(shape, self, other));
}

bool all_hold(const Tensor& answers) {
  if (is_cpu(answers)) return all_of(answers);
  const Tensor answer = empty_beside(answers, {}, DType::Bool);
  dispatch::call(place_of(answers), "all", {answers, box_none(), Scalar(false), answer});
  return scalar_of(answer).to<bool>();
}

template <class T, class Kernel, class... Options>
bool holds_everywhere(const char* name, Kernel on_cpu, const Tensor& self, const Tensor& other,
                      Options... options) {
  const Tensor answers = new_answers(self, other);
  is_cpu(self) ? on_cpu(self, other, options..., answers.view<bool>())
               : dispatch::call(place_of(self), name, {self, other, Scalar(options)..., answers},
                                dtype_of<T>);
  return all_hold(answers);
}

}  // namespace

template <class T>
bool allclose(const Tensor& self, const Tensor& other, double rtol, double atol, bool equal_nan) {
  return holds_everywhere<T>("isclose", isclose_kernel<T>, self, other, rtol, atol, equal_nan);
}
OPSMITH_INSTANTIATE(allclose);

template <class T>
bool equal(const Tensor& self, const Tensor& other) {
  return detail::equal(self.shape(), other.shape()) &&
         holds_everywhere<T>("eq", eq_kernel<T>, self, other);
}
OPSMITH_INSTANTIATE(equal);

template <class T>
bool contains(const Tensor& self, const Tensor& element) {
  return !holds_everywhere<T>("ne", ne_kernel<T>, self, element);
}
OPSMITH_INSTANTIATE(contains);

Tensor conj(const Tensor& self) {
  if (!is_complex(self)) return self;
  const Tensor result = copy_of(self, self.dtype()), parts = imag(result);
  if (!place_of(self).is_cpu()) {
    dispatch::call(place_of(self), "neg", {parts, parts}, parts.dtype());
  } else if (parts.dtype() == DType::Float32) {
    neg_kernel(parts, parts.view<float>());
  } else {
    neg_kernel(parts, parts.view<double>());
  }
  return result;
}

}  // namespace opsmith
