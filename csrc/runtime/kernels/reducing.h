// What the kernels of reductions share.
#pragma once

#include "elementwise.h"
#include "maths/reducers.h"
#include "reduce.h"

namespace opsmith {

using Dims = std::optional<Ints>;

inline constexpr std::uint64_t kAllDims = ~std::uint64_t{0};

// How many elements each result has.
inline std::int64_t reduced_count(const Tensor& tensor, std::uint64_t dims) {
  std::int64_t count = 1;
  for (std::int64_t dim = 0; dim < tensor.ndim(); ++dim)
    count *= dims >> dim & 1 ? tensor.size(dim) : 1;
  return count;
}

// The shape with the length 1 in each reduced dimension.
inline Shape kept_shape(const Tensor& tensor, std::uint64_t dims) {
  Shape shape = tensor.shape();
  for (std::size_t dim = 0; dim < shape.size(); ++dim)
    shape[dim] = dims >> dim & 1 ? 1 : shape[dim];
  return shape;
}

// These are compiled once for all the kernels that use them.
void reduce_sum(DType dtype, const detail::Operand& result, const Tensor& input, std::uint64_t dims,
                double divisor = 1);
void reduce_extreme(bool greatest, const detail::Operand& result, const Tensor& input,
                    std::uint64_t dims);

}  // namespace opsmith
