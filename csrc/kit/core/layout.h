// For code that reads the elements of a library's own tensors, which may be sparse or elsewhere.
#pragma once

#include "loops.h"

namespace opsmith::detail {

inline bool is_sparse(const Tensor& tensor) {
  return impl(tensor).storage->layout != Layout::Strided;
}

// Gives the tensor, or raises if it is sparse or its lender has taken its memory back.
inline const Tensor& as_dense(const Tensor& tensor) {
  if (detail::is_sparse(tensor))
    OPSMITH_RAISE(NotImplemented, "a sparse tensor is not taken here; use its to_dense()");
  impl(tensor).storage->check_still_lent();
  return tensor;
}

// The tensor itself, or a copy that the CPU can read. Raises if it has no data.
inline Tensor on_cpu(const Tensor& tensor) {
  const Place place = place_of(tensor);
  if (place.is_cpu()) return tensor;
  OPSMITH_CHECK(place.has_data(), place.is_fake ? "a fake" : "a meta", " tensor has no values");
  const Tensor result = Tensor::empty(tensor.shape(), tensor.dtype());
  opsmith::copy(result, tensor);
  return result;
}

}  // namespace opsmith::detail
