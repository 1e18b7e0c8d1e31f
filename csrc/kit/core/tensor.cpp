#include "tensor.h"

#include <new>

#include "host.h"

namespace opsmith {
namespace detail {
namespace {

// How far before and after its first element's address a tensor reaches, in bytes.
struct Reach {
  std::int64_t before = 0;
  std::int64_t after = 0;
};

// The shape must have elements.
Reach reach(Ints shape, Ints strides, DType dtype) {
  Reach reach{0, itemsize(dtype)};
  for (std::size_t dim = 0; dim < shape.size(); ++dim) {
    std::int64_t step;
    const bool overflows = multiply_overflows(strides[dim], itemsize(dtype), step) ||
                           multiply_overflows(step, shape[dim] - 1, step) ||
                           (step < 0 ? subtract_overflows(reach.before, step, reach.before)
                                     : add_overflows(reach.after, step, reach.after));
    OPSMITH_CHECK(!overflows, "the strides ", strides, " are too large");
  }
  return reach;
}

Reach reach(const Tensor& tensor) {
  return tensor.numel() ? reach(tensor.shape(), tensor.strides(), tensor.dtype()) : Reach();
}

void check_lengths(Ints shape, Ints strides) {
  OPSMITH_CHECK(shape.size() == strides.size(), "the shape ", shape, " and the strides ", strides,
                " differ in length");
}

// Holds one reference to a storage, until a tensor has taken it.
struct Reference {
  explicit Reference(Storage* held) : storage(held) {
    if (atomic::load<kRelaxed>(storage->references) == 0) {
      storage->references = 1;
    } else {
      retain(storage->references);
    }
  }
  Reference(const Reference&) = delete;
  ~Reference() {
    if (storage) storage->drop();
  }
  Storage* storage;
};

TensorImpl* build(Storage* storage, char* data, Ints shape, const std::int64_t* strides,
                  DType dtype) {
  const bool is_first = atomic::load<kRelaxed>(storage->references) == 0;
  Reference reference(storage);
  const std::int64_t numel = checked_numel(shape, dtype);
  const auto ndim = static_cast<std::uint32_t>(shape.size());
  const std::size_t bytes = sizeof(TensorImpl) + 2 * ndim * sizeof(std::int64_t);
  void* block = is_first && bytes <= sizeof storage->first_tensor ? storage->first_tensor
                                                                  : ::operator new(bytes);
  auto* impl = ::new (block) TensorImpl{1, storage, data, numel, ndim, dtype, false, true};
  reference.storage = nullptr;
  auto* sizes = reinterpret_cast<std::int64_t*>(impl + 1);
  std::int64_t contiguous = 1;
  for (std::uint32_t dim = ndim; dim-- > 0;) {
    sizes[dim] = shape[dim];
    sizes[ndim + dim] = strides ? strides[dim] : contiguous;
    impl->is_row_major &= sizes[ndim + dim] == contiguous;
    contiguous *= shape[dim] ? shape[dim] : 1;
  }
  return impl;
}

}  // namespace

void destroy(TensorImpl* impl) {
  Storage* storage = impl->storage;
  if (static_cast<void*>(impl) != storage->first_tensor) ::operator delete(impl);
  storage->drop();
}

bool is_contiguous(Ints shape, Ints strides) {
  std::int64_t expected = 1;
  bool matches = true;
  for (std::size_t dim = shape.size(); dim-- > 0;) {
    matches = matches && (shape[dim] == 1 || strides[dim] == expected);
    expected *= shape[dim];
  }
  return matches || expected == 0;
}

Tensor adopt(Storage* storage, void* data, Ints shape, const std::int64_t* strides, DType dtype) {
  Tensor tensor(build(storage, static_cast<char*>(data), shape, strides, dtype));
  const Extent bytes = extent(tensor);
  storage->begin = const_cast<char*>(bytes.begin);
  storage->end = const_cast<char*>(bytes.end);
  return tensor;
}

Tensor place(Storage* storage, char* origin, Ints shape, Ints strides, DType dtype) {
  return Tensor(build(storage, origin, shape, strides.data(), dtype));
}

Tensor empty_at(Place place, Ints shape, Ints strides, DType dtype) {
  std::int64_t bytes = checked_numel(shape, dtype) * itemsize(dtype);
  if (!strides.empty()) {
    check_lengths(shape, strides);
    for (const std::int64_t stride : strides) {
      OPSMITH_CHECK(stride >= 0, "a new tensor cannot have the negative strides ", strides);
    }
    if (bytes) bytes = reach(shape, strides, dtype).after;
  }
  Storage* storage;
  if (place.has_data()) {
    storage = host->allocate(place.device, bytes);
  } else {
    // Addresses that are only ever compared, so that views work as they do with data.
    constexpr std::uintptr_t kFirst = 4096;
    storage = new Storage;
    storage->begin = reinterpret_cast<char*>(kFirst);
    storage->end = reinterpret_cast<char*>(kFirst + bytes);
  }
  storage->place = place;
  return Tensor(
      build(storage, storage->begin, shape, strides.empty() ? nullptr : strides.data(), dtype));
}

void check_has_values(const Tensor& tensor) {
  if (place_of(tensor).is_fake)
    OPSMITH_RAISE(NotImplemented, "the result depends on the values, which are not known yet");
}

Tensor number(Scalar value) {
  Storage* storage = host->allocate({}, itemsize(value.dtype()));
  store(value.dtype(), storage->begin, 0, 1, &value);
  TensorImpl* impl = build(storage, storage->begin, {}, nullptr, value.dtype());
  impl->is_number = true;
  return Tensor(impl);
}

Extent extent(const Tensor& tensor) {
  const auto [before, after] = reach(tensor);
  return {impl(tensor).data() - before, impl(tensor).data() + after};
}

}  // namespace detail

Tensor Tensor::empty(Ints shape, DType dtype) {
  auto* storage = detail::host->allocate({}, detail::checked_numel(shape, dtype) * itemsize(dtype));
  return Tensor(detail::build(storage, storage->begin, shape, nullptr, dtype));
}

Tensor Tensor::empty(Ints shape, Ints strides, DType dtype) {
  detail::check_lengths(shape, strides);
  return detail::empty_at({}, shape, strides, dtype);
}

Tensor Tensor::as_strided(Ints shape, Ints strides, std::int64_t offset) const {
  detail::check_lengths(shape, strides);
  detail::Storage* storage = impl_->storage;
  detail::TensorImpl* impl = detail::build(storage, impl_->origin, shape, strides.data(), dtype());
  Tensor view(impl);
  if (view.numel() == 0) return view;
  const auto [before, after] = detail::reach(view);
  const std::int64_t size = itemsize(dtype());
  // After a change of dtype, the memory may hold a part of an element at either end.
  const std::int64_t room_before = (impl_->origin - storage->begin) / size;
  const std::int64_t room_after = (storage->end - impl_->origin) / size;
  OPSMITH_CHECK(offset >= before / size - room_before && offset <= room_after - after / size,
                "a view with the shape ", shape, ", the strides ", strides, " and the offset ",
                offset, " would reach outside the tensor's memory");
  // A tensor without elements may have any address.
  OPSMITH_CHECK(detail::is_aligned(impl->data(), dtype()), "the memory is not aligned for ",
                dtype());
  impl->origin += offset * size;
  return view;
}

void Tensor::fail_view(DType wanted) const {
  detail::check_has_values(*this);
  OPSMITH_RAISE(Value, "expected a tensor of ", wanted, ", not of ", dtype());
}

}  // namespace opsmith
