#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

#include "error.h"

namespace opsmith {

// What a kernel gets for `int[]`, and what a tensor gives for its shape and strides.
using Ints = std::span<const std::int64_t>;

inline constexpr std::int64_t kMaxDims = 64;

// Up to kMaxDims integers, held by value. It converts to Ints.
class Shape {
 public:
  Shape() {}
  Shape(Ints sizes) { append(sizes); }
  Shape(std::initializer_list<std::int64_t> sizes) { append(Ints(sizes.begin(), sizes.size())); }
  Shape(const Shape& other) { append(other); }
  Shape& operator=(const Shape& other);

  void append(std::int64_t size) { append(Ints(&size, 1)); }
  void append(Ints sizes);

  std::size_t size() const { return count_; }
  std::int64_t& operator[](std::size_t index) { return sizes_[index]; }
  std::int64_t operator[](std::size_t index) const { return sizes_[index]; }
  const std::int64_t* begin() const { return sizes_; }
  const std::int64_t* end() const { return sizes_ + count_; }

 private:
  std::size_t count_ = 0;
  std::int64_t sizes_[kMaxDims];
};

namespace detail {

class DimError : public Error {
 public:
  DimError(const Error& cause, std::int64_t dim, std::int64_t ndim)
      : Error(cause), dim(dim), ndim(ndim) {}

  std::int64_t dim, ndim;
};

[[noreturn]] void fail_dim(std::int64_t dim, std::int64_t ndim);

inline bool equal(Ints a, Ints b) {
  if (a.size() != b.size()) return false;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i] != b[i]) return false;
  }
  return true;
}

// The number of elements. Raises unless the shape is one that a tensor of `dtype` can have.
std::int64_t checked_numel(Ints shape, DType dtype);

}  // namespace detail

// A dimension that may count from the end, as one from 0. Raises IndexError if there is none such.
inline std::int64_t wrap_dim(std::int64_t dim, std::int64_t ndim) {
  if (dim < -ndim || dim >= ndim) detail::fail_dim(dim, ndim);
  return dim < 0 ? dim + ndim : dim;
}

}  // namespace opsmith
