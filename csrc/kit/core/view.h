// Typed access to a tensor's elements. A view owns nothing and is cheap to copy.
#pragma once

#include <cstdint>
#include <type_traits>

#include "shape.h"

namespace opsmith {

namespace detail {
bool is_contiguous(Ints shape, Ints strides);
}

// Elements along one dimension. The stride counts elements, and may be 0 or negative.
template <class T>
class Row {
 public:
  Row(T* data, std::int64_t size, std::int64_t stride)
      : data_(data), size_(size), stride_(stride) {}

  T* data() const { return data_; }
  std::int64_t size() const { return size_; }
  std::int64_t stride() const { return stride_; }
  bool is_contiguous() const { return stride_ == 1 || size_ <= 1; }
  T& operator[](std::int64_t index) const { return data_[index * stride_]; }

  template <class Const>
    requires std::is_same_v<Const, const T>
  operator Row<Const>() const {
    return {data_, size_, stride_};
  }

 private:
  T* data_;
  std::int64_t size_;
  std::int64_t stride_;
};

// Elements along any number of dimensions. T is const unless the kernel may write.
template <class T>
class View {
 public:
  View(T* data, Ints shape, Ints strides)
      : data_(data), shape_(shape.data()), strides_(strides.data()), ndim_(shape.size()) {}

  T* data() const { return data_; }
  std::int64_t ndim() const { return static_cast<std::int64_t>(ndim_); }
  Ints shape() const { return {shape_, ndim_}; }
  Ints strides() const { return {strides_, ndim_}; }
  std::int64_t size(std::int64_t dim) const { return shape_[wrap_dim(dim, ndim())]; }
  std::int64_t stride(std::int64_t dim) const { return strides_[wrap_dim(dim, ndim())]; }
  bool is_contiguous() const { return detail::is_contiguous(shape(), strides()); }

  std::int64_t numel() const {
    std::int64_t count = 1;
    for (const std::int64_t size : shape()) count *= size;
    return count;
  }

  // The element at one index for each dimension. Nothing is checked.
  template <class... Indices>
  T& operator()(Indices... indices) const {
    [[maybe_unused]] const std::int64_t* stride = strides_;
    std::int64_t offset = 0;
    ((offset += static_cast<std::int64_t>(indices) * *stride++), ...);
    return data_[offset];
  }

  // Raises ValueError unless the view has one dimension.
  Row<T> as_row() const {
    OPSMITH_CHECK(ndim_ == 1, "expected one dimension, but the shape is ", shape());
    return {data_, shape_[0], strides_[0]};
  }

  template <class Const>
    requires std::is_same_v<Const, const T>
  operator View<Const>() const {
    return {data_, shape(), strides()};
  }

 private:
  T* data_;
  const std::int64_t* shape_;
  const std::int64_t* strides_;
  std::size_t ndim_;
};

}  // namespace opsmith
