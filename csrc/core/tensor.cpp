#include "tensor.h"

#include <new>

namespace opsmith {
namespace detail {
namespace {

// How far before and after its first element's address a tensor reaches, in bytes.
struct Reach {
  std::int64_t before = 0;
  std::int64_t after = 0;
};

Reach reach(const Tensor& tensor) {
  Reach reach;
  if (tensor.numel() == 0) return reach;
  const std::int64_t size = itemsize(tensor.dtype());
  reach.after = size;
  for (std::int64_t dim = 0; dim < tensor.ndim(); ++dim) {
    std::int64_t step;
    const bool overflows = __builtin_mul_overflow(tensor.strides()[dim], size, &step) ||
                           __builtin_mul_overflow(step, tensor.shape()[dim] - 1, &step) ||
                           (step < 0 ? __builtin_sub_overflow(reach.before, step, &reach.before)
                                     : __builtin_add_overflow(reach.after, step, &reach.after));
    OPSMITH_CHECK(!overflows, "the strides ", tensor.strides(), " are too large");
  }
  return reach;
}

// Holds one reference to a storage, until a tensor has taken it.
struct Reference {
  explicit Reference(Storage* held) : storage(held) {
    if (__atomic_load_n(&storage->references, __ATOMIC_RELAXED) == 0) {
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
  Reference reference(storage);
  const std::int64_t numel = checked_numel(shape, dtype);
  const auto ndim = static_cast<std::uint32_t>(shape.size());
  void* block = ::operator new(sizeof(TensorImpl) + 2 * ndim * sizeof(std::int64_t));
  auto* impl = ::new (block) TensorImpl{1, storage, data, numel, ndim, dtype, Device{}, false};
  reference.storage = nullptr;
  auto* sizes = reinterpret_cast<std::int64_t*>(impl + 1);
  std::int64_t contiguous = 1;
  for (std::uint32_t dim = ndim; dim-- > 0;) {
    sizes[dim] = shape[dim];
    sizes[ndim + dim] = strides ? strides[dim] : contiguous;
    contiguous *= shape[dim] ? shape[dim] : 1;
  }
  return impl;
}

}  // namespace

void destroy(TensorImpl* impl) {
  Storage* storage = impl->storage;
  ::operator delete(impl);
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

Tensor number(Scalar value) {
  Storage* storage = Storage::allocate(itemsize(value.dtype()));
  store(value.dtype(), storage->begin, 0, 1, &value);
  TensorImpl* impl = build(storage, storage->begin, {}, nullptr, value.dtype());
  impl->is_number = true;
  return Tensor(impl);
}

Extent extent(const Tensor& tensor) {
  const auto [before, after] = reach(tensor);
  return {impl(tensor).data - before, impl(tensor).data + after};
}

}  // namespace detail

Tensor Tensor::empty(Ints shape, DType dtype) {
  auto* storage = detail::Storage::allocate(detail::checked_numel(shape, dtype) * itemsize(dtype));
  return Tensor(detail::build(storage, storage->begin, shape, nullptr, dtype));
}

Tensor Tensor::as_strided(Ints shape, Ints strides, std::int64_t offset) const {
  OPSMITH_CHECK(shape.size() == strides.size(), "the shape ", shape, " and the strides ", strides,
                " differ in length");
  detail::Storage* storage = impl_->storage;
  detail::TensorImpl* impl = detail::build(storage, impl_->data, shape, strides.data(), dtype());
  Tensor view(impl);
  if (view.numel() == 0) return view;
  const auto [before, after] = detail::reach(view);
  const std::int64_t size = itemsize(dtype());
  const std::int64_t first = (impl_->data - storage->begin) / size;
  const std::int64_t count = (storage->end - storage->begin) / size;
  OPSMITH_CHECK(offset >= before / size - first && offset <= count - first - after / size,
                "a view with the shape ", shape, ", the strides ", strides, " and the offset ",
                offset, " would reach outside the tensor's memory");
  impl->data += offset * size;
  return view;
}

void Tensor::fail_view(DType wanted) const {
  OPSMITH_CHECK(dtype() == wanted, "expected a tensor of ", wanted, ", not of ", dtype());
  OPSMITH_RAISE(Value, "cannot write to a read-only tensor");
}

}  // namespace opsmith
