#include "maths/logic.h"

#include "elementwise.h"

namespace opsmith {

#define OPSMITH_LOGICAL(kernel, Functor)                                    \
  template <class T>                                                        \
  void kernel(const Tensor& self, const Tensor& other, View<bool> result) { \
    map<bool>(functor::Functor(), result, self, other);                     \
  }                                                                         \
  OPSMITH_INSTANTIATE(kernel)

OPSMITH_LOGICAL(logical_and_kernel, And);
OPSMITH_LOGICAL(logical_or_kernel, Or);
OPSMITH_LOGICAL(logical_xor_kernel, Xor);

template <class T>
void logical_not_kernel(const Tensor& self, View<bool> result) {
  map<bool>(functor::Not(), result, self);
}
OPSMITH_INSTANTIATE(logical_not_kernel);

OPSMITH_BINARY(bitwise_and_kernel, And, View<T>);
OPSMITH_BINARY(bitwise_or_kernel, Or, View<T>);
OPSMITH_BINARY(bitwise_xor_kernel, Xor, View<T>);
OPSMITH_UNARY(bitwise_not_kernel, Not, View<T>);
OPSMITH_BINARY(bitwise_left_shift_kernel, LeftShift, View<T>);
OPSMITH_BINARY(bitwise_right_shift_kernel, RightShift, View<T>);

}  // namespace opsmith
