#include "numpy.h"

#include <optional>

#include "../bind/buffer.h"
#include "../bind/lending.h"
#include "../bind/object_storage.h"

namespace opsmith::bind {
namespace {

Imported masked_array_class("numpy.ma", "MaskedArray");
Imported numpy_dtype("numpy", "dtype"), numpy_empty("numpy", "empty");
Imported numpy_c_api("numpy._core._multiarray_umath", "_ARRAY_API");
Imported ml_dtypes("ml_dtypes");

bool is_ndarray(PyObject* object) { return ndarray_class.has_instance(object); }

// NumPy's one object for each dtype in native byte order, once that dtype has been met.
Kept<> descriptions[detail::kDTypeCount];

PyObject* description_of(DType dtype) {
  return descriptions[static_cast<int>(dtype)].get([dtype] {
    const bool is_native = detail::row_of(dtype).format;
    OPSMITH_CHECK(is_native || ml_dtypes.find(), "NumPy has no ", dtype,
                  " until ml_dtypes is imported");
    const Object key = is_native ? Object(PyUnicode_FromString(name(dtype)))
                                 : attribute(ml_dtypes.get(), name(dtype));
    return invoke(numpy_dtype.get(), {key.get()}).release();
  });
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

// It stands for the table of a NumPy that has another ABI.
void* const kUnknownApi[1] = {};

[[gnu::cold]] void* const* find_api() {
  ndarray_class.get();
  PyObject* capsule = numpy_c_api.find();
  auto* table =
      static_cast<void* const*>(capsule ? PyCapsule_GetPointer(capsule, nullptr) : nullptr);
  PyErr_Clear();
  // The table's first function gives the version, in every version.
  const bool is_known =
      table && reinterpret_cast<unsigned (*)()>(table[0])() == NdarrayFields::kAbiVersion;
  return is_known ? table : kUnknownApi;
}

// NumPy's table of C functions, or null if it has another ABI.
void* const* known_api() {
  static Kept<void* const> kept;
  void* const* table = kept.get(find_api);
  return table == kUnknownApi ? nullptr : table;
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

// The buffer protocol cannot spell ml_dtypes' types, so such an array passes through it as
// integers.
DType bits_for(DType dtype) { return itemsize(dtype) == 1 ? DType::UInt8 : DType::UInt16; }

Object reinterpreted(PyObject* ndarray, DType dtype) {
  return invoke(attribute(ndarray, "view").get(), {description_of(dtype)});
}

Tensor reinterpreted(const Tensor& tensor, DType dtype) {
  return detail::place(detail::impl(tensor).storage, detail::impl(tensor).origin, tensor.shape(),
                       tensor.strides(), dtype);
}

Tensor borrow_any_dtype(PyObject* object) {
  for (int code = 0; ml_dtypes.find() && code < detail::kDTypeCount; ++code) {
    const DType dtype = DType(code);
    if (detail::row_of(dtype).format || !library().knows(code)) continue;
    if (check(PyObject_RichCompareBool(attribute(object, "dtype").get(), description_of(dtype),
                                       Py_EQ)))
      return reinterpreted(borrow_buffer(reinterpreted(object, bits_for(dtype)).get()), dtype);
  }
  return borrow_buffer(object);
}

Tensor borrow_unusual_ndarray(PyObject* object) {
  const Tensor tensor = borrow_any_dtype(object);
  description_of(tensor.dtype());
  return move_to(storage_of_ndarray(object), tensor);
}

// The buffer protocol costs as much as all the rest of a small call, so an ordinary array is read
// directly. Whatever is unusual about an array is left for the protocol to describe, or to refuse.
Tensor memory_of_ndarray(PyObject* object, const Use& use) {
  if (!known_api()) return borrow_any_dtype(object);
  const NdarrayFields& fields = fields_of(object);
  std::optional<DType> dtype;
  for (int code = library().dtypes; !dtype && code-- > 0;) {
    if (descriptions[code].peek() == fields.description) dtype = DType(code);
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
  if (reinterpret_cast<PyObject*>(Py_TYPE(object)) != ndarray_class.get()) {
    OPSMITH_CHECK(!masked_array_class.has_instance(object),
                  "a masked array would lose its mask; pass its .filled() or its .data");
  }
}

Tensor borrow_ndarray(PyObject* object, const Use& use) {
  check_not_masked(object);
  try {
    return memory_of_ndarray(object, use);
  } catch (const Error&) {
    if (!use.may_copy || use.writes) throw;
    return copy_buffer(object, nullptr);
  }
}

Array allocate_ndarray(Ints shape, DType dtype, Device, const Use& use) {
  PyObject* description = description_of(dtype);
  Object array;
  if (void* const* api = known_api()) {
    // PyArray_NewFromDescr, which takes over a reference to the dtype.
    using Make =
        PyObject*(PyObject*, PyObject*, int, const std::int64_t*, void*, void*, int, void*);
    array = Object(reinterpret_cast<Make*>(api[94])(ndarray_class.get(), Py_NewRef(description),
                                                    int(shape.size()), shape.data(), nullptr,
                                                    nullptr, 0, nullptr));
  } else {
    array = invoke(numpy_empty.get(), {int_tuple(shape).get(), description});
  }
  Tensor tensor = memory_of_ndarray(array.get(), use);
  return {std::move(array), std::move(tensor)};
}

Object wrap_for_numpy(Tensor&& tensor, PyObject*, const Tensor*) {
  const DType dtype = tensor.dtype();
  if (detail::row_of(dtype).format) return to_numpy(tensor);
  return reinterpreted(to_numpy(reinterpreted(tensor, bits_for(dtype))).get(), dtype);
}

// The kernel writes into a new scalar itself, where that has its number right after the header. A
// bool is one of two shared objects, and so is made afterwards.
Array allocate_ndarray_or_scalar(Ints shape, DType dtype, Device device, const Use& use) {
  if (!shape.empty()) return allocate_ndarray(shape, dtype, device, use);
  void* const* api = known_api();
  if (!api || use.may_keep || dtype == DType::Bool || !detail::row_of(dtype).format)
    return {Object(), Tensor::empty(shape, dtype)};
  alignas(16) static constexpr char kZero[16] = {};
  // PyArray_Scalar
  Object scalar(reinterpret_cast<PyObject* (*)(const void*, PyObject*, PyObject*)>(api[60])(
      kZero, description_of(dtype), nullptr));
  Tensor tensor =
      detail::place(call_storage(false), reinterpret_cast<char*>(scalar.get() + 1), {}, {}, dtype);
  return {std::move(scalar), std::move(tensor)};
}

Object wrap_as_ndarray_or_scalar(Tensor&& tensor, PyObject* base, const Tensor* base_tensor) {
  const bool is_scalar = tensor.ndim() == 0;
  Object array = wrap_for_numpy(std::move(tensor), base, base_tensor);
  return is_scalar ? Object(PyObject_GetItem(array.get(), Object(PyTuple_New(0)).get()))
                   : std::move(array);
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

Array cast_ndarray(PyObject* object, DType dtype) {
  Object array = invoke(numpy_asarray.get(), {object, description_of(dtype)});
  Tensor tensor = memory_of_ndarray(array.get(), Use());
  return {std::move(array), std::move(tensor)};
}

constexpr ArrayKind numpy_kind{
    .name = "numpy.ndarray",
    .holds = is_ndarray,
    .borrow = borrow_ndarray,
    .allocate = allocate_ndarray,
    .wrap = wrap_for_numpy,
};

constexpr ArrayKind numpy_kind_with_scalars{
    .name = "numpy.ndarray",
    .holds = is_ndarray,
    .borrow = borrow_ndarray,
    .allocate = allocate_ndarray_or_scalar,
    .wrap = wrap_as_ndarray_or_scalar,
};

}  // namespace opsmith::bind
