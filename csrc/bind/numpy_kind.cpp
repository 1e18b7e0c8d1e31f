// NumPy's arrays.
#include <optional>

#include "arrays.h"
#include "buffer.h"
#include "imports.h"
#include "object_storage.h"

namespace opsmith::bind {
namespace {

Imported ndarray_class("numpy", "ndarray"), masked_array_class("numpy.ma", "MaskedArray");
Imported numpy_dtype("numpy", "dtype"), numpy_empty("numpy", "empty");
Imported numpy_asarray("numpy", "asarray");
Imported numpy_c_api("numpy._core._multiarray_umath", "_ARRAY_API");

bool is_ndarray(PyObject* object) { return ndarray_class.has_instance(object); }

void check_numpy_has(DType dtype) {
  OPSMITH_CHECK(dtype != DType::BFloat16, "NumPy has no bfloat16");
}

// NumPy's one object for each dtype in native byte order, once that dtype has been met.
PyObject* descriptions[detail::kDTypeCount] = {};

PyObject* description_of(DType dtype) {
  PyObject*& description = descriptions[static_cast<int>(dtype)];
  if (!description) {
    check_numpy_has(dtype);
    const Object text(PyUnicode_FromString(name(dtype)));
    description = invoke(numpy_dtype.get(), {text.get()}).release();
  }
  return description;
}

// The start of an ndarray in version 2 of NumPy's C ABI.
struct NdarrayFields {
  static constexpr unsigned kAbiVersion = 0x0200'0000;
  static constexpr unsigned kOwnsData = 0x4, kAligned = 0x100, kWritable = 0x400,
                            kWarnsOnWrite = 0x8000'0000;

  PyObject header;
  char* data;
  int ndim;
  const std::int64_t* shape;
  const std::int64_t* strides;
  PyObject* base;
  PyObject* description;
  unsigned flags;
};

// The start of a dtype, likewise.
struct DescriptionFields {
  PyObject header;
  PyTypeObject* scalar_class;
  char codes[4];
  int number;
  std::uint64_t flags;
  std::int64_t itemsize;
};

const NdarrayFields& fields_of(PyObject* ndarray) {
  return *reinterpret_cast<const NdarrayFields*>(ndarray);
}

bool has_known_abi() {
  static int known = -1;
  if (known < 0) {
    PyObject* capsule = numpy_c_api.find();
    void* table = capsule ? PyCapsule_GetPointer(capsule, nullptr) : nullptr;
    PyErr_Clear();
    // The table's first function gives the version, in every version.
    known = table && static_cast<unsigned (**)()>(table)[0]() == NdarrayFields::kAbiVersion;
  }
  return known;
}

// Holds the array that owns the memory, which frees it in `__setstate__` and in `resize`.
class NdarrayStorage final : public RevocableStorage {
 public:
  using RevocableStorage::RevocableStorage;

 private:
  void ask_lender() const override {
    const NdarrayFields& array = fields_of(owner_);
    std::size_t size = reinterpret_cast<const DescriptionFields*>(array.description)->itemsize;
    for (int dim = 0; dim < array.ndim; ++dim) size *= array.shape[dim];
    check_lies_in(reinterpret_cast<std::size_t>(array.data), array.data ? size : 0, "NumPy");
  }
};

// `__setstate__` has a view let go of its base, so the storage holds the last of the bases.
detail::Storage* storage_of_ndarray(PyObject* object) {
  PyObject* owner = object;
  const auto owns_data = [&] { return fields_of(owner).flags & NdarrayFields::kOwnsData; };
  while (is_ndarray(owner) && !owns_data() && fields_of(owner).base) owner = fields_of(owner).base;
  ObjectStorage* storage =
      is_ndarray(owner) && owns_data() ? new NdarrayStorage(owner) : new ObjectStorage(owner);
  if (owner != object) storage->also_hold(object);
  return storage;
}

Tensor borrow_unusual_ndarray(PyObject* object) {
  const Tensor tensor = borrow_buffer(object);
  description_of(tensor.dtype());
  return move_to(storage_of_ndarray(object), tensor);
}

// The buffer protocol costs as much as all the rest of a small call, so an ordinary array is read
// directly. Whatever is unusual about an array is left for the protocol to describe, or to refuse.
Tensor memory_of_ndarray(PyObject* object, Use use) {
  if (!has_known_abi()) return borrow_buffer(object);
  const NdarrayFields& fields = fields_of(object);
  std::optional<DType> dtype;
  for (int code = detail::kDTypeCount; !dtype && code-- > 0;) {
    if (descriptions[code] == fields.description) dtype = DType(code);
  }
  if (!dtype || !(fields.flags & fields.kAligned) || fields.ndim > kMaxDims)
    return borrow_unusual_ndarray(object);
  const std::int64_t size = itemsize(*dtype);
  std::int64_t strides[kMaxDims];
  for (int dim = 0; dim < fields.ndim; ++dim) {
    if (fields.strides[dim] & (size - 1)) return borrow_unusual_ndarray(object);
    strides[dim] = fields.strides[dim] >> std::countr_zero<std::uint64_t>(size);
  }
  const bool read_only =
      (fields.flags & (fields.kWritable | fields.kWarnsOnWrite)) != fields.kWritable;
  detail::Storage* storage = use.may_keep ? storage_of_ndarray(object) : call_storage(read_only);
  if (use.may_keep) storage->read_only = read_only;
  return adopt(storage, fields.data, Ints(fields.shape, fields.ndim), strides, *dtype);
}

void check_not_masked(PyObject* object) {
  if (PyType_HasFeature(Py_TYPE(object), Py_TPFLAGS_HEAPTYPE)) {
    OPSMITH_CHECK(!masked_array_class.has_instance(object),
                  "a masked array would lose its mask; pass its .filled() or its .data");
  }
}

Tensor borrow_ndarray(PyObject* object, Use use) {
  check_not_masked(object);
  return memory_of_ndarray(object, use);
}

Array allocate_ndarray(Ints shape, DType dtype, Device, Use use) {
  const Object sizes = shape.size() == 1 ? Object(PyLong_FromLongLong(shape[0])) : int_tuple(shape);
  Object array = invoke(numpy_empty.get(), {sizes.get(), description_of(dtype)});
  OPSMITH_CHECK(is_ndarray(array.get()), "numpy.empty gave no array");
  Tensor tensor = memory_of_ndarray(array.get(), use);
  return {std::move(array), std::move(tensor)};
}

}  // namespace

Tensor read_ndarray(PyObject* object, bool* is_copy) {
  check_not_masked(object);
  try {
    return memory_of_ndarray(object, Use());
  } catch (const Error&) {
    return copy_buffer(object, is_copy);
  }
}

Object to_numpy(const Tensor& tensor) {
  check_numpy_has(tensor.dtype());
  OPSMITH_CHECK(detail::place_of(tensor).has_data(), "a meta or fake tensor has no values");
  OPSMITH_CHECK(detail::place_of(tensor).is_cpu(), "the tensor is on ", tensor.device(),
                "; call .cpu() first");
  return invoke(numpy_asarray.get(), {wrap_tensor(tensor).get()});
}

const ArrayKind numpy_kind{
    .name = "numpy.ndarray",
    .flag = Arrays::NumPy,
    .holds = is_ndarray,
    .borrow = borrow_ndarray,
    .allocate = allocate_ndarray,
    .wrap = [](const Tensor& tensor, PyObject*, const Tensor*) { return to_numpy(tensor); },
};

}  // namespace opsmith::bind
