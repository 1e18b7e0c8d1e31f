// What many kernels need from whole tensors, on any device.
#pragma once

#include <optional>

#include "kit/core/layout.h"
#include "kit/core/promotion.h"
#include "kit/core/rules.h"
#include "kit/core/strides.h"

// The keywords that every factory has, of which generated code sees to those without a name here.
#define OPSMITH_OPTIONS \
  std::optional<DType>, std::optional<Layout> layout, std::optional<Device>, bool pin_memory, bool

namespace opsmith {

void check_options(std::optional<Layout> layout, bool pin_memory);

// A new tensor on the device of `model`. It is contiguous if there are no strides.
Tensor empty_beside(const Tensor& model, Ints shape, DType dtype, Ints strides = {});

// A copy, which keeps the order of the dimensions in memory unless a format says otherwise.
Tensor copy_of(const Tensor& tensor, DType dtype,
               std::optional<MemoryFormat> format = std::nullopt);
Tensor copy_at(detail::Place place, const Tensor& tensor, DType dtype,
               std::optional<MemoryFormat> format = std::nullopt);

// Like `copy`, but the two may overlap.
void assign(const Tensor& target, const Tensor& source);

// These give the tensor itself if it is as asked.
Tensor with_dtype(const Tensor& tensor, DType dtype);
Tensor in_rows(const Tensor& tensor, DType dtype);
Tensor apart_from(const Tensor& target, const Tensor& tensor);

// Another handle to the same elements, which counts as a new result.
inline Tensor alias_of(const Tensor& tensor) {
  return tensor.as_strided(tensor.shape(), tensor.strides());
}

// The only element. Raises unless there is exactly one.
Scalar scalar_of(const Tensor& tensor);

// The same as an index, which must not wrap around to a negative one.
std::int64_t index_of(const Tensor& tensor);

void check_fits(const Scalar& value, DType dtype);

// A bit for each dimension that is named. None, or an empty list, names all.
std::uint64_t dim_mask(const Tensor& tensor, std::optional<Ints> dims);

// A tensor without dimensions takes 0 and -1, as if it had one.
inline std::int64_t wrap_dim(std::int64_t dim, const Tensor& tensor) {
  return wrap_dim(dim, tensor.ndim() ? tensor.ndim() : 1);
}

inline Tensor at_least_1d(const Tensor& tensor) {
  return tensor.ndim() ? tensor : tensor.as_strided(Shape{1}, Shape{1});
}

inline bool is_number(const Tensor& tensor) { return detail::impl(tensor).is_number; }

}  // namespace opsmith
