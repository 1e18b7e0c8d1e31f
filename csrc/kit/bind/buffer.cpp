#include "buffer.h"

#include <bit>
#include <cstring>

#include "object_storage.h"

namespace opsmith::bind {
namespace {

static_assert(sizeof(Py_ssize_t) == sizeof(std::int64_t), "Opsmith needs a 64-bit platform");

class BufferStorage final : public detail::Storage {
 public:
  BufferStorage(PyObject* object, int flags) {
    check(PyObject_GetBuffer(object, &view, flags));
    read_only = view.readonly;
  }
  ~BufferStorage() override {
    with_gil([this] { PyBuffer_Release(&view); });
  }

  Py_buffer view;
};

bool has_foreign_order(const Py_buffer& view) {
  const char mark = view.format && view.itemsize > 1 ? *view.format : '@';
  return std::endian::native == std::endian::little ? mark == '>' || mark == '!' : mark == '<';
}

// The dtype that a format stands for, or -1.
int dtype_code(const char* format, Py_ssize_t size) {
  if (*format && std::strchr("@=<>!^", *format)) ++format;
  // An integer's letter tells only its sign, since its size depends on the platform.
  const char letter = format[0] && !format[1] ? format[0] : '?';
  const bool is_signed = std::strchr("bhilqn", letter), is_unsigned = std::strchr("BHILQN", letter);
  for (int code = 0; code < detail::kDTypeCount; ++code) {
    const detail::DTypeRow& row = detail::kDTypes[code];
    if (row.itemsize != size || !row.format) continue;
    const bool is_integer = row.category == detail::Category::Integer;
    if (is_integer ? (row.is_unsigned ? is_unsigned : is_signed) : !std::strcmp(format, row.format))
      return code;
  }
  return -1;
}

[[noreturn]] void refuse_dtype(PyObject* object, const char* format) {
  if (!PyObject_HasAttrString(object, "dtype")) {
    OPSMITH_RAISE(Value, "the buffer's format '", format, "' is not supported");
  }
  const Object text(PyObject_Str(attribute(object, "dtype").get()));
  const Object bytes(PyUnicode_AsUTF8String(text.get()));
  OPSMITH_RAISE(Value, "the dtype ", PyBytes_AsString(bytes.get()), " is not supported");
}

// Owns the storage until it is released.
struct OpenBuffer {
  explicit OpenBuffer(PyObject* object) {
    try {
      storage = new BufferStorage(object, PyBUF_RECORDS_RO);
    } catch (const PythonError&) {
      // NumPy's answer for a dtype that the protocol cannot spell, such as a date.
      if (!PyErr_ExceptionMatches(PyExc_ValueError) || PyMemoryView_Check(object)) throw;
      PyErr_Clear();
      refuse_dtype(object, "");
    }
  }
  OpenBuffer(const OpenBuffer&) = delete;
  ~OpenBuffer() { delete storage; }

  Ints shape() const {
    return {reinterpret_cast<const std::int64_t*>(storage->view.shape),
            std::size_t(storage->view.ndim)};
  }

  DType dtype(PyObject* object) const {
    const char* format = storage->view.format ? storage->view.format : "B";
    const int code = dtype_code(format, storage->view.itemsize);
    if (code < 0) refuse_dtype(object, format);
    return DType(code);
  }

  BufferStorage* storage;
};

}  // namespace

Tensor borrow_buffer(PyObject* object) {
  OpenBuffer buffer(object);
  const Py_buffer& view = buffer.storage->view;
  const DType dtype = buffer.dtype(object);
  OPSMITH_CHECK(!has_foreign_order(view), "the array has a foreign byte order; convert it with ",
                ".astype(a.dtype.newbyteorder('='))");
  std::int64_t strides[kMaxDims];
  for (int dim = 0; view.strides && dim < view.ndim && dim < kMaxDims; ++dim) {
    const Py_ssize_t bytes = view.strides[dim];
    OPSMITH_CHECK((bytes & (view.itemsize - 1)) == 0 || view.shape[dim] <= 1 || view.len == 0,
                  "the array's strides are not a whole number of elements; pass a copy");
    strides[dim] = bytes >> std::countr_zero<std::size_t>(view.itemsize);
  }
  const Ints shape = buffer.shape();
  Tensor tensor = adopt(std::exchange(buffer.storage, nullptr), view.buf, shape,
                        view.strides ? strides : nullptr, dtype);
  check_aligned(tensor);
  return tensor;
}

Tensor copy_buffer(PyObject* object, bool* is_copy) {
  const OpenBuffer buffer(object);
  Py_buffer& view = buffer.storage->view;
  const Tensor tensor = Tensor::empty(buffer.shape(), buffer.dtype(object));
  char* const data = detail::impl(tensor).data();
  check(PyBuffer_ToContiguous(data, &view, tensor.numel() * view.itemsize, 'C'));
  const std::int64_t size = detail::part_size(tensor.dtype());
  for (char* part = data; has_foreign_order(view) && part != data + view.len; part += size) {
    for (std::int64_t i = 0; i < size / 2; ++i) std::swap(part[i], part[size - 1 - i]);
  }
  detail::impl(tensor).storage->read_only = true;
  if (is_copy) *is_copy = true;
  return tensor;
}

}  // namespace opsmith::bind
