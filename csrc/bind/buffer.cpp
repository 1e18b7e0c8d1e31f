#include "buffer.h"

#include <bit>
#include <cstring>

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

// The struct module's code for each dtype. There is none for bfloat16.
constexpr bool kLongIs64 = sizeof(long) == 8;
constexpr const char* kFormats[detail::kDTypeCount] = {
    "?", "B", "H",  "I",  kLongIs64 ? "L" : "Q", "b", "h", "i", kLongIs64 ? "l" : "q", "e", nullptr,
    "f", "d", "Zf", "Zd",
};

// The dtype that a format stands for, or -1. Raises for a foreign byte order.
int dtype_code(const char* format, Py_ssize_t size) {
  if (*format && std::strchr("@=<>!^", *format)) {
    const bool is_big = *format == '>' || *format == '!';
    const bool is_foreign = std::endian::native == std::endian::little ? is_big : *format == '<';
    OPSMITH_CHECK(!is_foreign || size == 1, "the array has a foreign byte order; convert it with ",
                  ".astype(a.dtype.newbyteorder('='))");
    ++format;
  }
  const auto of = [size](DType dtype) { return itemsize(dtype) == size ? int(dtype) : -1; };
  const auto sized = [size](DType narrowest) {
    const auto bytes = static_cast<std::size_t>(size);
    return std::has_single_bit(bytes) && size <= 8 ? int(narrowest) + std::countr_zero(bytes) : -1;
  };
  if (format[0] == 'Z' && (format[1] == 'f' || format[1] == 'd') && !format[2]) {
    return of(format[1] == 'f' ? DType::Complex64 : DType::Complex128);
  }
  switch (format[0] && !format[1] ? format[0] : 0) {
      // clang-format off
    case 'f': return of(DType::Float32);
    case 'd': return of(DType::Float64);
    case 'e': return of(DType::Float16);
    case '?': return of(DType::Bool);
    case 'b': case 'h': case 'i': case 'l': case 'q': case 'n': return sized(DType::Int8);
    case 'B': case 'H': case 'I': case 'L': case 'Q': case 'N': return sized(DType::UInt8);
    default: return -1;
      // clang-format on
  }
}

[[noreturn]] void refuse_dtype(PyObject* object) {
  const Object text(PyObject_Str(attribute(object, "dtype").get()));
  const Object bytes(PyUnicode_AsUTF8String(text.get()));
  OPSMITH_RAISE(Value, "the dtype ", PyBytes_AS_STRING(bytes.get()), " is not supported");
}

struct Export {
  Tensor tensor;
  Py_ssize_t strides[kMaxDims];
};

}  // namespace

void check_aligned(const Tensor& tensor) {
  const DType dtype = tensor.dtype();
  const auto alignment = itemsize(dtype) >> (detail::category(dtype) == detail::Category::Complex);
  const auto address = reinterpret_cast<std::uintptr_t>(detail::impl(tensor).data);
  OPSMITH_CHECK((address & (alignment - 1)) == 0 || tensor.numel() == 0,
                "the array's memory is not aligned for ", dtype, "; pass a copy");
}

Tensor borrow_buffer(PyObject* object) {
  BufferStorage* storage;
  try {
    storage = new BufferStorage(object, PyBUF_RECORDS_RO);
  } catch (const PythonError&) {
    // NumPy's answer for a dtype that the protocol cannot spell, such as a date.
    if (!PyErr_ExceptionMatches(PyExc_ValueError)) throw;
    PyErr_Clear();
    refuse_dtype(object);
  }
  const Py_buffer& view = storage->view;
  const Ints shape(reinterpret_cast<const std::int64_t*>(view.shape), view.ndim);
  std::int64_t strides[kMaxDims];
  int code;
  try {
    code = dtype_code(view.format ? view.format : "B", view.itemsize);
    if (code < 0) refuse_dtype(object);
    for (int dim = 0; view.strides && dim < view.ndim && dim < kMaxDims; ++dim) {
      const Py_ssize_t bytes = view.strides[dim];
      OPSMITH_CHECK((bytes & (view.itemsize - 1)) == 0 || view.shape[dim] <= 1 || view.len == 0,
                    "the array's strides are not a whole number of elements; pass a copy");
      strides[dim] = bytes >> std::countr_zero<std::size_t>(view.itemsize);
    }
  } catch (...) {
    delete storage;
    throw;
  }
  Tensor tensor = adopt(storage, view.buf, shape, view.strides ? strides : nullptr, DType(code));
  check_aligned(tensor);
  return tensor;
}

void export_buffer(PyObject* owner, const Tensor& tensor, Py_buffer* view, int flags) {
  const auto wants = [flags](int wanted) { return (flags & wanted) == wanted; };
  const char* format = kFormats[static_cast<int>(tensor.dtype())];
  if (!format) OPSMITH_RAISE(Buffer, "the buffer protocol has no ", tensor.dtype());
  if (wants(PyBUF_WRITABLE) && tensor.is_read_only())
    OPSMITH_RAISE(Buffer, "the tensor is read-only");
  // The export holds the tensor itself, since `owner` may be given another.
  auto* held = new Export{tensor, {}};
  const Py_ssize_t size = itemsize(tensor.dtype());
  for (std::int64_t dim = 0; dim < tensor.ndim(); ++dim)
    held->strides[dim] = tensor.stride(dim) * size;
  *view = {};
  view->buf = detail::impl(tensor).data;
  view->len = tensor.numel() * size;
  view->itemsize = size;
  view->readonly = tensor.is_read_only();
  view->ndim = static_cast<int>(tensor.ndim());
  view->shape = reinterpret_cast<Py_ssize_t*>(const_cast<std::int64_t*>(tensor.shape().data()));
  view->strides = held->strides;
  const char order = wants(PyBUF_C_CONTIGUOUS) || !wants(PyBUF_STRIDES) ? 'C'
                     : wants(PyBUF_F_CONTIGUOUS)                        ? 'F'
                     : wants(PyBUF_ANY_CONTIGUOUS)                      ? 'A'
                                                                        : '\0';
  if (order && !PyBuffer_IsContiguous(view, order)) {
    delete held;
    OPSMITH_RAISE(Buffer, "the tensor is not contiguous");
  }
  if (wants(PyBUF_FORMAT)) view->format = const_cast<char*>(format);
  if (!wants(PyBUF_STRIDES)) view->strides = nullptr;
  if (!wants(PyBUF_ND)) view->shape = nullptr, view->ndim = 1;
  view->internal = held;
  view->obj = Py_NewRef(owner);
}

void release_buffer(PyObject*, Py_buffer* view) { delete static_cast<Export*>(view->internal); }

}  // namespace opsmith::bind
