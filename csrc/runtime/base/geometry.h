// The shape that arrays of indices give, which needs no element to be read.
#pragma once

#include "kit/core/tensor.h"

namespace opsmith {

struct DimIndex {
  std::int64_t dim;
  Tensor positions;
  std::int64_t shown_dim;  // What an error calls the dimension.
};

// The indices are broadcast together. Their shape takes the place of their dimensions if those are
// neighbours, and else comes first.
struct Geometry {
  Geometry(const Tensor& tensor, std::span<const DimIndex> indices);

  Shape common, shape;
  // Steps through the tensor, and through a contiguous tensor of the common shape. Along each
  // dimension of `shape`, one of the two is 0.
  Shape base_strides, index_strides;
};

// A view that is not checked. It repeats the first elements along the indexed dimensions, and is
// never read if there are none, since an index would have been out of range.
inline Tensor restrided(const Tensor& tensor, Ints shape, Ints strides) {
  const detail::TensorImpl& impl = detail::impl(tensor);
  return place(impl.storage, impl.origin, shape, strides, tensor.dtype());
}

}  // namespace opsmith
