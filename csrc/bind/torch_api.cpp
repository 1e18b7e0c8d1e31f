#include "torch_api.h"

#include "module.h"

namespace opsmith::bind {

Imported torch_tensor_class("torch", "Tensor");

namespace {

Imported torch_module("torch"), torch_forward_ad("torch.autograd.forward_ad");
Imported torch_increment_version("torch.autograd.graph", "increment_version");
Imported get_proxy_mode("torch.fx.experimental.proxy_tensor", "get_proxy_mode");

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
  torch.untyped_storage = attribute(tensor, "untyped_storage");
  const Object storage = attribute(module, "UntypedStorage");
  torch.storage_address = attribute(storage.get(), "data_ptr");
  torch.storage_size = attribute(storage.get(), "nbytes");
  // What torch.compile's own code allocates with. It skips the dispatcher, which is more than half
  // of the time of any public factory.
  torch.empty_on_cpu = find_private({"_C", "_dynamo", "guards", "_empty_strided_cpu"});
  torch.is_jit_tracing = find_private({"_C", "_is_tracing"});
  torch.count_dispatch_modes = find_private({"_C", "_len_torch_dispatch_stack"});
  torch.python_dispatch = find_private({"utils", "_python_dispatch", "__dict__"});
  torch.exchange = find_exchange_api(reinterpret_cast<PyTypeObject*>(tensor));
  return new Torch(std::move(torch));
}

bool says_yes(const Object& function) { return function && is_true(invoke(function.get(), {})); }

// The stack lacks the modes of `pre_dispatch=True`. The flag has them, but is one for all threads.
bool may_have_dispatch_mode(const Torch& torch) {
  static Name flag = "_is_in_torch_dispatch_mode";
  return says_yes(torch.count_dispatch_modes) ||
         (torch.python_dispatch &&
          PyDict_GetItemWithError(torch.python_dispatch.get(), flag.get()) == Py_True);
}

[[noreturn]] void refuse_tracer(const char* tracer) {
  const char* name = library().name;
  OPSMITH_RAISE(Runtime, tracer, " cannot see this call, and would trace its result as a constant",
                library().has(Arrays::Torch)
                    ? detail::join({"; import ", name, ".torch, and call torch.ops.", name})
                    : "");
}

}  // namespace

// Never destroyed, as that would happen after Python has shut down.
Torch& torch() {
  static Torch* found = nullptr;
  return found ? *found : *(found = look_up_torch());
}

void check_not_traced() {
  const Torch& from = torch();
  if (says_yes(from.is_jit_tracing)) refuse_tracer("torch.jit.trace");
  if (may_have_dispatch_mode(from) && get_proxy_mode.find() &&
      invoke(get_proxy_mode.get(), {}).get() != Py_None) {
    refuse_tracer("the tracer of make_fx and torch.export");
  }
}

}  // namespace opsmith::bind
