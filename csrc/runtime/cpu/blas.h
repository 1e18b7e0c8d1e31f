// The bundled OpenBLAS. It is opened on first use, which keeps `import opsmith` quick.
#pragma once

#include "maths/matrix.h"

namespace opsmith::cpu {

// On the calling thread alone. T is float, double or std::complex, and every length fits in an int.
template <class T>
void blas_gemm(Matrix<T> c, Matrix<const T> a, Matrix<const T> b, T alpha, T beta);

}  // namespace opsmith::cpu
