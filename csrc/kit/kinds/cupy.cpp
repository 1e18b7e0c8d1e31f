// CuPy's arrays, which are always on a GPU.
#include "../bind/arrays.h"
#include "../bind/dlpack.h"
#include "../bind/imports.h"

namespace opsmith::bind {
namespace {

Imported cupy_module("cupy"), cupy_array_class("cupy", "ndarray");

// A kernel runs on CuPy's own current stream, so no stream has to wait for another.
Tensor borrow_cupy_array(PyObject* object, const Use&) {
  const Object keywords(Py_BuildValue("{si}", "stream", -1));
  const Object capsule(PyObject_Call(attribute(object, "__dlpack__").get(),
                                     Object(PyTuple_New(0)).get(), keywords.get()));
  return consume_capsule(capsule.get());
}

// The call has made its device the current one, on which CuPy allocates.
Array allocate_cupy_array(Ints shape, DType dtype, Device, const Use& use) {
  Object object(
      PyObject_CallMethod(cupy_module.get(), "empty", "Os", int_tuple(shape).get(), name(dtype)));
  Tensor tensor = borrow_cupy_array(object.get(), use);
  return {std::move(object), std::move(tensor)};
}

Object wrap_for_cupy(Tensor&& tensor, PyObject* base, const Tensor* base_tensor) {
  if (!base)
    OPSMITH_RAISE(NotImplemented, "a tensor that the kernel has made cannot be a CuPy array");
  const Object shift(
      PyLong_FromLongLong(detail::impl(tensor).data() - detail::impl(*base_tensor).data()));
  const Object start(PyNumber_Add(attribute(base, "data").get(), shift.get()));
  Shape steps = tensor.strides();
  for (std::size_t dim = 0; dim < steps.size(); ++dim) steps[dim] *= itemsize(tensor.dtype());
  return Object(PyObject_CallFunction(cupy_array_class.get(), "OsOO",
                                      int_tuple(tensor.shape()).get(), name(tensor.dtype()),
                                      start.get(), int_tuple(steps).get()));
}

void* cupy_stream(Device device) {
  const Object stream(PyObject_CallMethod(attribute(cupy_module.get(), "cuda").get(),
                                          "get_current_stream", "i", int(device.index)));
  void* handle = PyLong_AsVoidPtr(attribute(stream.get(), "ptr").get());
  return PyErr_Occurred() ? throw PythonError() : handle;
}

}  // namespace

extern constexpr ArrayKind cupy_kind{
    .name = "cupy.ndarray",
    .holds = [](PyObject* object) { return cupy_array_class.has_instance(object); },
    .borrow = borrow_cupy_array,
    .allocate = allocate_cupy_array,
    .wrap = wrap_for_cupy,
    .current_stream = cupy_stream,
};

}  // namespace opsmith::bind
