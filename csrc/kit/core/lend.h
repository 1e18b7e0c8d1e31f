// A tensor over the memory of an object of a declared class.
#pragma once

#include "tensor.h"

namespace opsmith {
namespace detail {
Tensor lend(const void* data, Ints shape, Ints strides, DType dtype, bool is_read_only);
}

// For a result that is marked as a view of an object. It is contiguous if there are no strides, and
// read-only if T is const. While it lives, so does the object, and no operator can write to that.
template <class T>
Tensor lend(T* data, Ints shape, Ints strides = {}) {
  return detail::lend(data, shape, strides, dtype_of<std::remove_const_t<T>>, std::is_const_v<T>);
}

}  // namespace opsmith
