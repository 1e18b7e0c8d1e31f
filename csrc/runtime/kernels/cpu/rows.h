// Gives a kernel the rows along one dimension as contiguous runs of one dtype.
#pragma once

#include "base/tensors.h"
#include "kernels.h"
#include "kit/core/parallel.h"
#include "maths/temporaries.h"

namespace opsmith::cpu {

// The tensor with that dimension last. It is a copy only if it has to be.
inline Tensor rows_of(const Tensor& tensor, std::int64_t dim, DType dtype) {
  return in_rows(movedim(at_least_1d(tensor), Shape{dim}, Shape{-1}), dtype);
}

// The same for a result, which is complete after `deliver`.
template <class T>
class ResultRows {
 public:
  ResultRows(const Tensor& result, std::int64_t dim)
      : target_(movedim(at_least_1d(result), Shape{dim}, Shape{-1})),
        is_direct_(target_.dtype() == dtype_of<T> && target_.is_contiguous()),
        rows_(is_direct_ ? target_ : Tensor::empty(target_.shape(), dtype_of<T>)),
        data_(rows_.view<T>().data()) {}

  T* operator[](std::int64_t row) const { return data_ + row * rows_.shape().back(); }

  void deliver() const {
    if (!is_direct_) copy(target_, rows_);
  }

 private:
  const Tensor target_;
  const bool is_direct_;
  const Tensor rows_;
  T* const data_;
};

// One of the rows along the last dimension, which are numbered as in a contiguous tensor.
template <class T>
Row<T> row_at(View<T> rows, std::int64_t index) {
  T* data = rows.data();
  for (std::int64_t dim = rows.ndim() - 1; dim-- > 0; index /= rows.size(dim))
    data += index % rows.size(dim) * rows.stride(dim);
  return {data, rows.size(-1), rows.stride(-1)};
}

// Calls `function(begin, end)` for ranges of rows, on several threads.
template <class Function>
void for_rows(const Tensor& rows, std::int64_t grain, const Function& function) {
  if (rows.numel()) parallel_for(rows.numel() / rows.size(-1), grain / rows.size(-1), function);
}

// Calls `function(target, row, length)` for each row. The result has the shape of the input.
template <class T, class Function>
void transform_rows(const Tensor& input, std::int64_t dim, const Tensor& result,
                    const Function& function) {
  const Tensor rows = rows_of(input, dim, dtype_of<T>);
  const ResultRows<T> results(result, dim);
  const T* data = rows.view<const T>().data();
  const std::int64_t length = rows.size(-1);
  for_rows(rows, 8192, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row)
      function(results[row], data + row * length, length);
  });
  results.deliver();
}

}  // namespace opsmith::cpu
