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

bool is_ndarray(PyObject* object) { return ndarray_class.has_instance(object); }

// NumPy's one object for each dtype in native byte order, once that dtype has been met.
Kept<> descriptions[detail::kDTypeCount];

PyObject* description_of(DType dtype) {
  return descriptions[static_cast<int>(dtype)].get([dtype] {
    check_numpy_has(dtype);
    return invoke(numpy_dtype.get(), {Object(PyUnicode_FromString(name(dtype))).get()}).release();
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

Tensor borrow_unusual_ndarray(PyObject* object) {
  const Tensor tensor = borrow_buffer(object);
  description_of(tensor.dtype());
  return move_to(storage_of_ndarray(object), tensor);
}

// The buffer protocol costs as much as all the rest of a small call, so an ordinary array is read
// directly. Whatever is unusual about an array is left for the protocol to describe, or to refuse.
Tensor memory_of_ndarray(PyObject* object, const Use& use) {
  if (!known_api()) return borrow_buffer(object);
  const NdarrayFields& fields = fields_of(object);
  std::optional<DType> dtype;
  for (int code = detail::kDTypeCount; !dtype && code-- > 0;) {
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
  return memory_of_ndarray(object, use);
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

}  // namespace

Tensor read_ndarray(PyObject* object, bool* is_copy) {
  check_not_masked(object);
  try {
    return memory_of_ndarray(object, Use());
  } catch (const Error&) {
    return copy_buffer(object, is_copy);
  }
}

constexpr ArrayKind numpy_kind{
    .name = "numpy.ndarray",
    .holds = is_ndarray,
    .borrow = borrow_ndarray,
    .allocate = allocate_ndarray,
    .wrap = [](Tensor&& tensor, PyObject*, const Tensor*) { return to_numpy(tensor); },
};

}  // namespace opsmith::bind
