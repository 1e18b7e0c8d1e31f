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

bool takes_nothing(PyObject* function) {
  return PyCFunction_CheckExact(function) && PyCFunction_GetFlags(function) == METH_NOARGS;
}

Torch* look_up_torch() {
  OPSMITH_CHECK(torch_tensor_class.find(),
                "the result is a torch tensor, but torch is not imported");
  Torch torch;
  PyObject *module = torch.module = torch_module.get(), *tensor = torch_tensor_class.get();
  torch.forward_ad = torch_forward_ad.get();
  torch.forward_ad_names = PyModule_GetDict(torch.forward_ad);
  torch.no_level = Object(PyLong_FromLong(-1));
  torch.increment_version = torch_increment_version.get();
  torch.empty = attribute(module, "empty");
  torch.empty_keywords = Object(Py_BuildValue("(NNN)", PyUnicode_InternFromString("size"),
                                              PyUnicode_InternFromString("dtype"),
                                              PyUnicode_InternFromString("device")));
  torch.is_grad_enabled = attribute(module, "is_grad_enabled");
  torch.is_inference_mode_enabled = attribute(module, "is_inference_mode_enabled");
  torch.has_torch_function =
      attribute(attribute(module, "overrides").get(), "has_torch_function_unary");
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
  torch.has_function_mode = Getter(find_private({"_C", "_is_torch_function_mode_enabled"}));
  torch.is_autocasting = Getter(find_private({"_C", "_is_any_autocast_enabled"}));
  torch.is_transforming = Getter(find_private({"_C", "_are_functorch_transforms_active"}));
  torch.compiler_hook =
      Getter(find_private({"_C", "_dynamo", "eval_frame", "get_eval_frame_callback"}));
  torch.python_dispatch = find_private({"utils", "_python_dispatch", "__dict__"});
  torch.exchange = find_exchange_api(reinterpret_cast<PyTypeObject*>(tensor));
  return new Torch(std::move(torch));
}

}  // namespace

Getter::Getter(Object callable) : callable_(std::move(callable)) {
  PyObject* function = callable_.get();
  if (!function || !takes_nothing(function)) return;
  module_ = PyCFunction_GetSelf(function);
  direct_.keep(PyCFunction_GetFunction(function));
}

// A method shows its C function only once it is bound.
PyObject* Getter::call_and_inspect(PyObject* self) const {
  PyObject* function = callable_.get();
  if (!self || !Py_IS_TYPE(function, &PyMethodDescr_Type))
    return vectorcall(function, &self, self ? 1 : 0, nullptr);
  const auto bind =
      reinterpret_cast<descrgetfunc>(PyType_GetSlot(Py_TYPE(function), Py_tp_descr_get));
  const Object bound(bind(function, self, reinterpret_cast<PyObject*>(Py_TYPE(self))));
  if (takes_nothing(bound.get())) direct_.keep(PyCFunction_GetFunction(bound.get()));
  return PyObject_CallNoArgs(bound.get());
}

// Never destroyed, as that would happen after Python has shut down.
Torch& torch() {
  static Kept<Torch> found;
  return *found.get(look_up_torch);
}

PyObject* torch_dtype(DType dtype) {
  return torch().dtypes[static_cast<int>(dtype)].get(
      [dtype] { return attribute(torch().module, name(dtype)).release(); });
}

}  // namespace opsmith::bind
