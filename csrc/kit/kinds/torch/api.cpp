#include "api.h"

namespace opsmith::bind {

Imported torch_tensor_class("torch", "Tensor");

namespace {

Imported torch_module("torch"), torch_forward_ad("torch.autograd.forward_ad");
Imported torch_increment_version("torch.autograd.graph", "increment_version");

Object find_private(std::initializer_list<const char*> path) {
  Object found = Object::borrow(torch_module.get());
  for (const char* name : path) {
    if (!PyObject_HasAttrString(found.get(), name)) return {};
    found = attribute(found.get(), name);
  }
  return found;
}

Torch* look_up_torch() {
  OPSMITH_CHECK(torch_tensor_class.find(),
                "the result is a torch tensor, but torch is not imported");
  Torch torch;
  PyObject *module = torch.module = torch_module.get(), *tensor = torch_tensor_class.get();
  torch.forward_ad = torch_forward_ad.get();
  torch.increment_version = torch_increment_version.get();
  torch.empty = attribute(module, "empty");
  torch.empty_keywords = Object(Py_BuildValue("(NNN)", PyUnicode_InternFromString("size"),
                                              PyUnicode_InternFromString("dtype"),
                                              PyUnicode_InternFromString("device")));
  torch.is_grad_enabled = attribute(module, "is_grad_enabled");
  torch.is_inference_mode_enabled = attribute(module, "is_inference_mode_enabled");
  torch.is_neg = attribute(tensor, "is_neg");
  torch.is_conj = attribute(tensor, "is_conj");
  torch.is_inference = attribute(tensor, "is_inference");
  torch.untyped_storage = Getter(attribute(tensor, "untyped_storage"));
  const Object storage = attribute(module, "UntypedStorage");
  torch.storage_address = Getter(attribute(storage.get(), "data_ptr"));
  torch.storage_size = Getter(attribute(storage.get(), "nbytes"));
  // What torch.compile's own code allocates with. It skips the dispatcher, which is more than half
  // of the time of any public factory.
  torch.empty_on_cpu = find_private({"_C", "_dynamo", "guards", "_empty_strided_cpu"});
  torch.is_jit_tracing = Getter(find_private({"_C", "_is_tracing"}));
  torch.count_dispatch_modes = Getter(find_private({"_C", "_len_torch_dispatch_stack"}));
  torch.python_dispatch = find_private({"utils", "_python_dispatch", "__dict__"});
  torch.exchange = find_exchange_api(reinterpret_cast<PyTypeObject*>(tensor));
  return new Torch(std::move(torch));
}

}  // namespace

Getter::Getter(Object callable) : callable_(std::move(callable)) {
  PyObject* function = callable_.get();
  const PyMethodDef* definition = nullptr;
  if (function && Py_IS_TYPE(function, &PyMethodDescr_Type)) {
    definition = reinterpret_cast<PyMethodDescrObject*>(function)->d_method;
  } else if (function && PyCFunction_CheckExact(function)) {
    definition = reinterpret_cast<PyCFunctionObject*>(function)->m_ml;
    module_ = PyCFunction_GET_SELF(function);
  }
  if (definition && definition->ml_flags == METH_NOARGS) direct_ = definition->ml_meth;
}

// Never destroyed, as that would happen after Python has shut down.
Torch& torch() {
  static Torch* found = nullptr;
  return found ? *found : *(found = look_up_torch());
}

PyObject* torch_dtype(DType dtype) {
  Object& found = torch().dtypes[static_cast<int>(dtype)];
  if (!found) found = attribute(torch().module, name(dtype));
  return found.get();
}

}  // namespace opsmith::bind
