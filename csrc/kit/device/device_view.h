// A view that a __global__ function can take and index.
#pragma once

#include "../core/view.h"

#ifdef __CUDACC__
#define OPSMITH_HOST_DEVICE __host__ __device__
#else
#define OPSMITH_HOST_DEVICE
#endif

namespace opsmith {

// It holds the shape and the strides by value, in 16 bytes for each of `MaxDims`.
template <class T, int MaxDims = 8>
class DeviceView {
 public:
  // It has no elements, and `data()` is null.
  DeviceView() = default;

  // Raises ValueError for a view of more dimensions.
  DeviceView(View<T> view) : data_(view.data()), numel_(view.numel()), ndim_(int(view.ndim())) {
    OPSMITH_CHECK(ndim_ <= MaxDims, "the kernel takes at most ", MaxDims,
                  " dimensions, but the shape is ", view.shape());
    for (int dim = 0; dim < ndim_; ++dim)
      sizes_[dim] = view.shape()[dim], strides_[dim] = view.strides()[dim];
  }

  // None of these checks its argument.
  OPSMITH_HOST_DEVICE T* data() const { return data_; }
  OPSMITH_HOST_DEVICE int ndim() const { return ndim_; }
  OPSMITH_HOST_DEVICE std::int64_t numel() const { return numel_; }
  OPSMITH_HOST_DEVICE std::int64_t size(int dim) const {
    return sizes_[dim < 0 ? dim + ndim_ : dim];
  }
  OPSMITH_HOST_DEVICE std::int64_t stride(int dim) const {
    return strides_[dim < 0 ? dim + ndim_ : dim];
  }

  template <class... Indices>
  OPSMITH_HOST_DEVICE T& operator()(Indices... indices) const {
    [[maybe_unused]] int dim = 0;
    std::int64_t offset = 0;
    ((offset += static_cast<std::int64_t>(indices) * strides_[dim++]), ...);
    return data_[offset];
  }

  // The first element of an item, which is counted in row-major order over the first dimensions.
  OPSMITH_HOST_DEVICE T* item(int ndim, std::int64_t index) const {
    T* first = data_;
    for (int dim = ndim - 1; dim > 0; index /= sizes_[dim--])
      first += index % sizes_[dim] * strides_[dim];
    return ndim ? first + index * strides_[0] : first;
  }

  // An element, counted in row-major order.
  OPSMITH_HOST_DEVICE T& operator[](std::int64_t index) const { return *item(ndim_, index); }

 private:
  T* data_ = nullptr;
  std::int64_t numel_ = 0;
  int ndim_ = 0;
  std::int64_t sizes_[MaxDims] = {}, strides_[MaxDims] = {};
};

}  // namespace opsmith
