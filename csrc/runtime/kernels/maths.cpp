#include "maths/maths.h"

#include "elementwise.h"

namespace opsmith {

OPSMITH_UNARY(reciprocal_kernel, Reciprocal, View<T>);
OPSMITH_UNARY(sqrt_kernel, Sqrt, View<T>);
OPSMITH_UNARY(rsqrt_kernel, Rsqrt, View<T>);
OPSMITH_UNARY(exp_kernel, Exp, View<T>);
OPSMITH_UNARY(expm1_kernel, Expm1, View<T>);
OPSMITH_UNARY(log_kernel, Log, View<T>);
OPSMITH_UNARY(log1p_kernel, Log1p, View<T>);
OPSMITH_UNARY(log2_kernel, Log2, View<T>);
OPSMITH_UNARY(sin_kernel, Sin, View<T>);
OPSMITH_UNARY(cos_kernel, Cos, View<T>);
OPSMITH_UNARY(tan_kernel, Tan, View<T>);
OPSMITH_UNARY(atan_kernel, Atan, View<T>);
OPSMITH_UNARY(tanh_kernel, Tanh, View<T>);
OPSMITH_UNARY(erf_kernel, Erf, View<T>);
OPSMITH_UNARY(sigmoid_kernel, Sigmoid, View<T>);

}  // namespace opsmith
