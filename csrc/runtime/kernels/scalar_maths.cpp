// The elementary functions that have no vector form.
#include "elementwise.h"
#include "maths/maths.h"

namespace opsmith {

OPSMITH_UNARY(log10_kernel, Log10, View<T>);
OPSMITH_UNARY(asin_kernel, Asin, View<T>);
OPSMITH_UNARY(acos_kernel, Acos, View<T>);
OPSMITH_UNARY(sinh_kernel, Sinh, View<T>);
OPSMITH_UNARY(cosh_kernel, Cosh, View<T>);
OPSMITH_UNARY(asinh_kernel, Asinh, View<T>);
OPSMITH_UNARY(acosh_kernel, Acosh, View<T>);
OPSMITH_UNARY(atanh_kernel, Atanh, View<T>);
OPSMITH_UNARY(signbit_kernel, SignBit, View<bool>);
OPSMITH_BINARY(hypot_kernel, Hypot, View<T>);
OPSMITH_BINARY(copysign_kernel, CopySign, View<T>);
OPSMITH_BINARY(nextafter_kernel, NextAfter, View<T>);
OPSMITH_BINARY(logaddexp_kernel, LogAddExp, View<T>);

}  // namespace opsmith
