#include "tracing.h"

#include "../../bind/parser.h"
#include "../gradients.h"
#include "api.h"
#include "inference.h"

namespace opsmith::bind {
namespace {

Imported get_proxy_mode("torch.fx.experimental.proxy_tensor", "get_proxy_mode");

// Otherwise the library only reads torch's tensors as data, and has no module to register with it.
bool takes_torch = false;

bool says_yes(const Getter& function) { return function && is_true(Object(function())); }

// The stack lacks the modes of `pre_dispatch=True`. The flag has them, but is one for all threads.
bool may_have_dispatch_mode(const Torch& torch) {
  static Name flag = "_is_in_torch_dispatch_mode";
  return says_yes(torch.count_dispatch_modes) ||
         (torch.python_dispatch && dict_holds(torch.python_dispatch.get(), flag.get(), Py_True));
}

[[noreturn]] void refuse_tracer(const char* tracer) {
  const char* name = package_name();
  std::string space = name;
  for (char& letter : space) letter = letter == '.' ? '_' : letter;
  OPSMITH_RAISE(
      Runtime, tracer, " cannot see this call, and would trace its result as a constant",
      takes_torch ? detail::join({"; import ", name, ".torch, and call torch.ops.", space}) : "");
}

// It tells whether any dispatch mode is active.
Kept<> count_modes;

// Has the package's `torch` module make the call through torch's dispatcher, if a mode is to see
// it.
Object call_under_modes(const Function& function, Arguments arguments) {
  if (function.role != Role::Function || !is_true(invoke(count_modes.peek(), {}))) return {};
  Object result = forward_call(package_attribute("torch", "_under_modes"), function, {}, arguments);
  return result.get() == Py_NotImplemented ? Object() : std::move(result);
}

PyObject* watch_modes(PyObject*, PyObject* counter) {
  count_modes.keep(Py_NewRef(counter));
  interceptor.keep(call_under_modes);
  return Py_NewRef(Py_None);
}

}  // namespace

void check_not_traced() {
  const Torch& from = torch();
  if (says_yes(from.is_jit_tracing)) refuse_tracer("torch.jit.trace");
  if (get_proxy_mode.find() && may_have_dispatch_mode(from) &&
      invoke(get_proxy_mode.get(), {}).get() != Py_None) {
    refuse_tracer("the tracer of make_fx and torch.export");
  }
}

void define_tracing(PyObject* module) {
  static PyMethodDef functions[] = {{"_watch_torch_modes", watch_modes, METH_O, nullptr}, {}};
  takes_torch = true;
  check(PyModule_AddFunctions(module, functions));
  add_fastcall(module, "_infer",
               [](PyObject*, PyObject* const* args, std::ptrdiff_t count, PyObject* keywords) {
                 return call_by_name({args, count, keywords}, infer_on_meta);
               });
  add_fastcall(module, "_infer_on_guesses",
               [](PyObject*, PyObject* const* args, std::ptrdiff_t count, PyObject* keywords) {
                 return call_by_name({args, count, keywords}, infer_on_guesses);
               });
}

}  // namespace opsmith::bind
