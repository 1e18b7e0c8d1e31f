// Exports a loop for each operator and dtype, such as `tan_complex64`.
#include "maths/maths.h"

namespace {

using namespace opsmith;

template <class Functor, class T>
void run(std::int64_t count, void* result, const T* a, const T* b) {
  for (std::int64_t i = 0; i < count; ++i) {
    if constexpr (std::is_invocable_v<Functor, T, T>) {
      static_cast<T*>(result)[i] = Functor()(a[i], b[i]);
    } else {
      static_cast<decltype(Functor()(*a))*>(result)[i] = Functor()(a[i]);
    }
  }
}

}  // namespace

#define EXPORT(symbol, Functor, T)                                                                \
  extern "C" __attribute__((visibility("default"))) void symbol(std::int64_t count, void* result, \
                                                                T* a, T* b) {                     \
    run<functor::Functor>(count, result, a, b);                                                   \
  }
#define REAL(name, Functor) \
  EXPORT(name##_float32, Functor, float) EXPORT(name##_float64, Functor, double)
#define ANY(name, Functor)                               \
  REAL(name, Functor)                                    \
  EXPORT(name##_complex64, Functor, cuda_complex<float>) \
  EXPORT(name##_complex128, Functor, cuda_complex<double>)

template <class T>
using cuda_complex = Compute<std::complex<T>>;
static_assert(std::is_same_v<cuda_complex<float>, ::cuda::std::complex<float>>);

ANY(reciprocal, Reciprocal)
ANY(sqrt, Sqrt)
ANY(rsqrt, Rsqrt)
ANY(exp, Exp)
ANY(expm1, Expm1)
ANY(log, Log)
ANY(log1p, Log1p)
ANY(log2, Log2)
ANY(sin, Sin)
ANY(cos, Cos)
ANY(tan, Tan)
ANY(atan, Atan)
ANY(tanh, Tanh)
ANY(log10, Log10)
ANY(asin, Asin)
ANY(acos, Acos)
ANY(sinh, Sinh)
ANY(cosh, Cosh)
ANY(asinh, Asinh)
ANY(acosh, Acosh)
ANY(atanh, Atanh)
ANY(sigmoid, Sigmoid)
ANY(abs, Abs)
ANY(div, Div)
ANY(pow, Pow)
REAL(erf, Erf)
REAL(atan2, Atan2)
REAL(hypot, Hypot)
REAL(logaddexp, LogAddExp)
REAL(nextafter, NextAfter)
REAL(remainder, Remainder)
REAL(floor_divide, FloorDivide)
