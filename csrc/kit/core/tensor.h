#pragma once

#include <cstdint>
#include <utility>

#include "device.h"
#include "dtype.h"
#include "scalar.h"
#include "shape.h"
#include "storage.h"
#include "view.h"

namespace opsmith {

class Tensor;

namespace detail {

// Never changes once built, so that threads may share it. The shape and the strides follow it.
struct TensorImpl {
  long references;
  Storage* storage;
  char* origin;  // The first element, before any move of the storage.
  std::int64_t numel;
  std::uint32_t ndim;
  DType dtype;
  bool is_number;     // It stands for a Python number, which counts for less in promotion.
  bool is_row_major;  // Its strides are exactly those of a new tensor.

  char* data() const { return storage->locate(origin); }
  const std::int64_t* sizes() const { return reinterpret_cast<const std::int64_t*>(this + 1); }
};

void destroy(TensorImpl* impl);
const TensorImpl& impl(const Tensor& tensor);

// A tensor over memory that `storage` keeps alive. It takes over the storage, also if it raises.
// Null strides mean a contiguous tensor.
Tensor adopt(Storage* storage, void* data, Ints shape, const std::int64_t* strides, DType dtype);

// A tensor at an address that is known to suit the storage. It adds a reference.
Tensor place(Storage* storage, char* origin, Ints shape, Ints strides, DType dtype);

// A new tensor, which is contiguous if there are no strides. The device must have its index.
Tensor empty_at(Place place, Ints shape, Ints strides, DType dtype);

Tensor number(Scalar value);

// Raises NotImplementedError for a tensor that only describes another.
void check_has_values(const Tensor& tensor);

// The first element, for writing. Raises if the memory is read-only.
char* writable_data(const Tensor& tensor);

// The bytes from the first element of a tensor to the end of its last.
struct Extent {
  const char* begin;
  const char* end;
};
Extent extent(const Tensor& tensor);

}  // namespace detail

// A shared handle to an array whose dtype is known only at run time.
class Tensor {
 public:
  // A new contiguous tensor on the CPU, with its elements unset.
  static Tensor empty(Ints shape, DType dtype);
  // The same with these strides, which must not be negative.
  static Tensor empty(Ints shape, Ints strides, DType dtype);

  explicit Tensor(detail::TensorImpl* owned) : impl_(owned) {}
  Tensor(const Tensor& other) : impl_(other.impl_) { detail::retain(impl_->references); }
  Tensor(Tensor&& other) noexcept : impl_(std::exchange(other.impl_, nullptr)) {}
  Tensor& operator=(Tensor other) noexcept {
    std::swap(impl_, other.impl_);
    return *this;
  }
  ~Tensor() {
    if (impl_ && detail::release(impl_->references)) detail::destroy(impl_);
  }

  DType dtype() const { return impl_->dtype; }
  Device device() const { return impl_->storage->place.device; }
  std::int64_t ndim() const { return impl_->ndim; }
  std::int64_t numel() const { return impl_->numel; }
  Ints shape() const { return {impl_->sizes(), impl_->ndim}; }
  Ints strides() const { return {impl_->sizes() + impl_->ndim, impl_->ndim}; }
  std::int64_t size(std::int64_t dim) const { return shape()[wrap_dim(dim, ndim())]; }
  std::int64_t stride(std::int64_t dim) const { return strides()[wrap_dim(dim, ndim())]; }
  bool is_contiguous() const {
    return impl_->is_row_major || detail::is_contiguous(shape(), strides());
  }
  bool is_read_only() const { return impl_->storage->read_only; }

  // The elements as T. Raises if T is not the dtype, or is not const and the memory is read-only.
  // The view is valid for as long as this tensor or a copy of it lives.
  template <class T>
  View<T> view() const {
    if (dtype() != dtype_of<T> || impl_->storage->place.is_fake) fail_view(dtype_of<T>);
    char* data = std::is_const_v<T> ? impl_->data() : detail::writable_data(*this);
    return {reinterpret_cast<T*>(data), shape(), strides()};
  }

  // Another view of the same memory, which starts `offset` elements after this one's first.
  // Raises ValueError if it would reach outside that memory.
  Tensor as_strided(Ints shape, Ints strides, std::int64_t offset = 0) const;

 private:
  friend const detail::TensorImpl& detail::impl(const Tensor& tensor);
  [[noreturn]] void fail_view(DType wanted) const;

  detail::TensorImpl* impl_;
};

inline const detail::TensorImpl& detail::impl(const Tensor& tensor) { return *tensor.impl_; }

namespace detail {
inline Place place_of(const Tensor& tensor) { return impl(tensor).storage->place; }
}  // namespace detail

inline char* detail::writable_data(const Tensor& tensor) {
  OPSMITH_CHECK(!tensor.is_read_only(), "cannot write to a read-only tensor");
  impl(tensor).storage->prepare_to_write();
  return impl(tensor).data();
}

}  // namespace opsmith
