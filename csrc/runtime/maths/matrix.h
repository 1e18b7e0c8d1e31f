// One matrix of a batch, and how a BLAS is told about it.
#pragma once

#include "kit/core/view.h"

namespace opsmith {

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

template <class T>
Matrix<T> matrix_at(View<T> batch, std::int64_t position) {
  T* data = batch.data();
  for (std::int64_t dim = batch.ndim() - 2; dim-- > 0; position /= batch.size(dim)) {
    data += position % batch.size(dim) * batch.stride(dim);
  }
  return {data, batch.size(-2), batch.size(-1), batch.stride(-2), batch.stride(-1)};
}

// The rows and columns are those in memory, in row-major order.
struct Described {
  template <class T>
  explicit Described(Matrix<T> matrix)
      : is_transposed((matrix.column_stride != 1 && matrix.columns != 1) ||
                      (matrix.rows != 1 && matrix.row_stride < matrix.columns)) {
    if (is_transposed) matrix = matrix.transposed();
    rows = int(matrix.rows), columns = int(matrix.columns);
    lead = rows == 1 ? columns : int(matrix.row_stride);
  }

  bool is_transposed;
  int rows, columns, lead;
};

}  // namespace opsmith
