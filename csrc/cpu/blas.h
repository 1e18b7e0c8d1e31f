// The bundled OpenBLAS. It is opened on first use, which keeps `import opsmith` quick.
#pragma once

#include <cstdint>

namespace opsmith::cpu {

// Strides are in elements. One of them is 1, or belongs to a length of 1.
template <class T>
struct Matrix {
  T* data;
  std::int64_t rows, columns, row_stride, column_stride;

  Matrix transposed() const { return {data, columns, rows, column_stride, row_stride}; }
  Matrix with_rows(std::int64_t begin, std::int64_t end) const {
    return {data + begin * row_stride, end - begin, columns, row_stride, column_stride};
  }
  Matrix with_columns(std::int64_t begin, std::int64_t end) const {
    return transposed().with_rows(begin, end).transposed();
  }
};

// On the calling thread alone. T is float, double or std::complex, and every length fits in an int.
template <class T>
void blas_gemm(Matrix<T> c, Matrix<const T> a, Matrix<const T> b, T alpha, T beta);

}  // namespace opsmith::cpu
