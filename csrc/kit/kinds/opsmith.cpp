// The tensors of Opsmith's runtime, as any other library meets them: through Python and DLPack.
#include "../bind/dlpack.h"
#include "../bind/imports.h"
#include "gradients.h"

namespace opsmith::bind {
namespace {

Imported runtime_module("opsmith"), runtime_tensor_class("opsmith", "Tensor");

Object runtime_attribute(const char* name) {
  OPSMITH_CHECK(runtime_tensor_class.find(),
                "the result is an opsmith tensor, but opsmith is not imported");
  return attribute(runtime_module.get(), name);
}

// What the runtime offers for gradients. Both are null in a release that has none.
struct Gradients {
  PyObject *is_enabled = nullptr, *increment_version = nullptr;
};

const Gradients& gradients() {
  static Kept<Gradients> found;
  return *found.get([] {
    if (!PyObject_HasAttrString(runtime_tensor_class.get(), "detach")) return new Gradients;
    Object increment = attribute(runtime_attribute("autograd").get(), "increment_version");
    return new Gradients{runtime_attribute("is_grad_enabled").release(), increment.release()};
  });
}

// The runtime refuses this for a tensor that requires grad, while it records calls.
Tensor lent_memory(PyObject* object) {
  static Name lend = "__opsmith_array__";
  return consume_capsule(invoke_method(object, lend).get());
}

Tensor borrow_runtime_tensor(PyObject* object, const Use& use) {
  static Name detach = "detach";
  if (!gradients().is_enabled) return lent_memory(object);
  if (!use.makes_arrays) return lent_memory(invoke_method(object, detach).get());
  check_needs_no_gradient(object, gradients().is_enabled, use);
  return lent_memory(object);
}

void mark_runtime_tensor_written(PyObject* object) {
  if (PyObject* increment = gradients().increment_version) invoke(increment, {object});
}

Array allocate_runtime_tensor(Ints shape, DType dtype, Device device, const Use&) {
  OPSMITH_CHECK(detail::is_standard(dtype), "Opsmith's tensors have no ", dtype);
  const Object empty = runtime_attribute("empty");
  const Object arguments(Py_BuildValue("(N)", int_tuple(shape).release()));
  const Object keywords(Py_BuildValue("{sNss}", "dtype", runtime_attribute(name(dtype)).release(),
                                      "device", detail::join({device}).c_str()));
  Object object(PyObject_Call(empty.get(), arguments.get(), keywords.get()));
  Tensor tensor = lent_memory(object.get());
  return {std::move(object), std::move(tensor)};
}

// An object whose `__dlpack__` gives one capsule, whatever it is asked.
Object producer_of(const Object& capsule) {
  static PyMethodDef give = {
      "__dlpack__",
      reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(
          +[](PyObject* held, PyObject*, PyObject*) { return Py_NewRef(held); })),
      METH_VARARGS | METH_KEYWORDS, nullptr};
  static Kept<> kept;
  PyObject* producer = kept.get([] {
    auto* type = reinterpret_cast<PyObject*>(&PyType_Type);
    return Object(PyObject_CallFunction(type, "s(){sO}", "Producer", give.ml_name, Py_None))
        .release();
  });
  Object object = invoke(producer, {});
  const Object method(PyCFunction_New(&give, capsule.get()));
  check(PyObject_SetAttrString(object.get(), give.ml_name, method.get()));
  return object;
}

Object wrap_for_runtime(Tensor&& tensor, PyObject*, const Tensor*) {
  const Object producer = producer_of(export_dlpack({tensor}));
  return invoke(runtime_attribute("from_dlpack").get(), {producer.get()});
}

void* runtime_stream(Device device) {
  const Object stream(PyObject_CallMethod(runtime_attribute("cuda").get(), "current_stream", "i",
                                          int(device.index)));
  void* handle = PyLong_AsVoidPtr(attribute(stream.get(), "cuda_stream").get());
  return PyErr_Occurred() ? throw PythonError() : handle;
}

}  // namespace

extern constexpr ArrayKind opsmith_kind{
    .name = "opsmith.Tensor",
    .holds = [](PyObject* object) { return runtime_tensor_class.has_instance(object); },
    .borrow = borrow_runtime_tensor,
    .allocate = allocate_runtime_tensor,
    .wrap = wrap_for_runtime,
    .mark_written = mark_runtime_tensor_written,
    .current_stream = runtime_stream,
    .define = define_run,
    .has_gradients = true,
};

}  // namespace opsmith::bind
