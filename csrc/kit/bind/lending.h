// Lends a tensor's memory by the buffer protocol, and so to NumPy.
// It is all inline, since <opsmith/pybind11.h> needs it in a library of any kind.
#pragma once

#include <new>

#include "../core/tensor.h"
#include "imports.h"

namespace opsmith::bind {

// It holds the tensor itself, since the object that exports it may be given another.
struct BufferExport {
  explicit BufferExport(const Tensor& lent)
      : tensor(lent), lease(detail::impl(lent).storage, true) {}

  Tensor tensor;
  detail::Lease lease;
  Py_ssize_t strides[kMaxDims];
};

inline void export_buffer(PyObject* owner, const Tensor& tensor, Py_buffer* view, int flags) {
  const auto wants = [flags](int wanted) { return (flags & wanted) == wanted; };
  const char* format = detail::row_of(tensor.dtype()).format;
  if (!detail::place_of(tensor).is_cpu())
    OPSMITH_RAISE(Buffer, "the tensor has no data on the CPU");
  if (!format) OPSMITH_RAISE(Buffer, "the buffer protocol has no ", tensor.dtype());
  if (wants(PyBUF_WRITABLE) && tensor.is_read_only())
    OPSMITH_RAISE(Buffer, "the tensor is read-only");
  auto* held = new BufferExport(tensor);
  const Py_ssize_t size = itemsize(tensor.dtype());
  for (std::int64_t dim = 0; dim < tensor.ndim(); ++dim)
    held->strides[dim] = tensor.strides()[dim] * size;
  *view = {};
  view->buf = detail::impl(tensor).data();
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

inline void release_buffer(PyObject*, Py_buffer* view) {
  delete static_cast<BufferExport*>(view->internal);
}

// The slot of the protocol, for a class whose objects give a tensor by `TensorOf`.
template <const Tensor& (*TensorOf)(PyObject*)>
int get_buffer(PyObject* self, Py_buffer* view, int flags) {
  try {
    export_buffer(self, TensorOf(self), view, flags);
    return 0;
  } catch (...) {
    view->obj = nullptr;
    raise_current_exception(nullptr);
    return -1;
  }
}

// An object that has nothing but the protocol.
struct Lender {
  PyObject header;
  Tensor tensor;

  static const Tensor& tensor_of(PyObject* self) { return reinterpret_cast<Lender*>(self)->tensor; }

  static void destroy(PyObject* self) {
    PyTypeObject* type = Py_TYPE(self);
    tensor_of(self).~Tensor();
    PyObject_Free(self);
    Py_DECREF(type);
  }

  static Object make(Tensor tensor) {
    static PyType_Slot slots[] = {{Py_tp_dealloc, reinterpret_cast<void*>(destroy)},
                                  {Py_bf_getbuffer, reinterpret_cast<void*>(get_buffer<tensor_of>)},
                                  {Py_bf_releasebuffer, reinterpret_cast<void*>(release_buffer)},
                                  {}};
    static PyType_Spec spec{"opsmith.Memory", sizeof(Lender), 0,
                            Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
    static Kept<> kept;
    PyObject* type = kept.get([] { return Object(PyType_FromSpec(&spec)).release(); });
    Object lender(PyType_GenericAlloc(reinterpret_cast<PyTypeObject*>(type), 0));
    ::new (&reinterpret_cast<Lender*>(lender.get())->tensor) Tensor(std::move(tensor));
    return lender;
  }
};

inline void check_numpy_has(DType dtype) {
  OPSMITH_CHECK(detail::row_of(dtype).format, "NumPy has no ", dtype);
}

inline Imported numpy_asarray("numpy", "asarray");

inline Object to_numpy(const Tensor& tensor) {
  check_numpy_has(tensor.dtype());
  OPSMITH_CHECK(detail::place_of(tensor).has_data(), "a meta or fake tensor has no values");
  OPSMITH_CHECK(detail::place_of(tensor).is_cpu(), "the tensor is on ", tensor.device(),
                "; call .cpu() first");
  const Object lender = Lender::make(tensor);
  return invoke(numpy_asarray.get(), {lender.get()});
}

}  // namespace opsmith::bind
