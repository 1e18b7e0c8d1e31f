#include "tracing.h"

#include "../forwarding.h"
#include "api.h"
#include "inference.h"
#include "keys.h"

namespace opsmith::bind {
namespace {

Imported get_proxy_mode("torch.fx.experimental.proxy_tensor", "get_proxy_mode");

Imported symbolic_int("torch", "SymInt"), symbolic_float("torch", "SymFloat");
Imported symbolic_bool("torch", "SymBool"), proxy_class("torch.fx.proxy", "Proxy");

bool says_yes(const Getter& function) { return function && is_true(Object(function())); }

// The stack lacks the modes of `pre_dispatch=True`. The flag has them, but is one for all threads.
bool may_have_dispatch_mode(const Torch& torch) {
  static Name flag = "_is_in_torch_dispatch_mode";
  return says_yes(torch.count_dispatch_modes) ||
         (torch.python_dispatch && dict_holds(torch.python_dispatch.get(), flag.get(), Py_True));
}

[[noreturn]] void refuse_tracer(const char* tracer) {
  OPSMITH_RAISE(Runtime, tracer, " cannot see this call, and would trace its result as a constant");
}

// The tracer of `pre_dispatch=True` has a function mode.
bool is_watched(const Torch& from) {
  return says_yes(from.has_function_mode) || says_yes(from.count_dispatch_modes) ||
         says_yes(from.is_jit_tracing);
}

// As with torch's own operators, autocast leaves alone a call that says where its result goes.
bool is_autocast(const Call& call, const Torch& from) {
  return call.binding->flags & kAutocasts && says_yes(from.is_autocasting) &&
         !(call.signature->flags & kInPlace) &&
         !(call.signature->out_name && call.out().tag != Value::Tag::None);
}

PyObject* unless_declined(Object result) {
  return result.get() == Py_NotImplemented ? nullptr : result.release();
}

// Importing the module registers the operators.
PyObject* through_dispatcher(Call& call, Arguments arguments) {
  static Kept<> callee;
  if (call.binding->python_module && !call.op->infer) return call.binding->execute(call);
  if (call.function.role != Role::Function) return nullptr;
  return unless_declined(
      forward_match(package_function(callee, "_calls.torch", "dispatch"), call, arguments));
}

bool is_under_compiler() {
  const Getter& hook = torch().compiler_hook;
  return hook && Object(hook()).get() != Py_None;
}

// Registering the operators hides the module's function from the compiler, so that is not kept.
PyObject* with_gradient(Call& call, Arguments arguments, std::uint64_t slots) {
  static Kept<> kept;
  const Object wanted(PyLong_FromUnsignedLongLong(slots));
  if (call.signature->flags & kHasSelf || is_under_compiler()) {
    const Object callee = package_attribute("_calls", "with_torch_gradient");
    return forward_match(callee.get(), call, arguments, wanted.get()).release();
  }
  const std::uint64_t both[] = {reinterpret_cast<std::uintptr_t>(call.signature), slots};
  const Object key(PyBytes_FromStringAndSize(reinterpret_cast<const char*>(both), sizeof both));
  PyObject* recorders = kept.get([] { return Object(PyDict_New()).release(); });
  Object record = dict_item(recorders, key.get());
  if (!record) {
    const Object find = package_attribute("_calls.direct", "recorder");
    record = forward_match(find.get(), call, {nullptr, 0, nullptr}, wanted.get());
    check(PyDict_SetItem(recorders, key.get(), record.get()));
  }
  const auto [values, positional, keywords] = arguments;
  return Object(vectorcall(record.get(), values, positional, keywords)).release();
}

// Whether a tracer or the compiler may have put it in the place of a number or a tensor.
// After a graph break, the compiler passes each of NumPy's scalars as an array.
bool is_stand_in(PyObject* object, bool is_compiled, int depth = 0) {
  if (PyList_Check(object) || PyTuple_Check(object)) {
    const Object items(PySequence_Tuple(object));
    for (Py_ssize_t i = 0; depth < 2 && i < tuple_size(items.get()); ++i) {
      if (is_stand_in(tuple_item(items.get(), i), is_compiled, depth + 1)) return true;
    }
  }
  return symbolic_int.has_instance(object) || symbolic_float.has_instance(object) ||
         symbolic_bool.has_instance(object) || proxy_class.has_instance(object) ||
         (is_compiled && ndarray_class.has_instance(object) && !is_true(attribute(object, "ndim")));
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

PyObject* divert_to_torch(Call& call, Arguments arguments) {
  static Name requires_grad = "requires_grad";
  if (!torch_tensor_class.find()) return nullptr;
  const Torch& from = torch();
  const unsigned flags = call.binding->flags;
  bool has_tensor = false, is_plain = !is_watched(from) && !is_autocast(call, from);
  std::uint64_t wanted = 0;  // The last bit stands for all later slots.
  for (const Parameter& parameter : call.signature->parameters()) {
    if (!(parameter.flags & kHoldsArrays)) continue;
    for_each_array(call.slots[parameter.slot], [&](Value& value) {
      has_tensor = true;
      is_plain = is_plain && is_plain_tensor(object_of(value));
      if (is_plain && flags & kMakesArrays &&
          is_true(Object(PyObject_GetAttr(object_of(value), requires_grad.get()))))
        wanted |= std::uint64_t{1} << (parameter.slot < 63 ? parameter.slot : 63);
    });
  }
  if (!has_tensor) return nullptr;
  if (!is_plain) return through_dispatcher(call, arguments);
  call.is_cleared = !wanted || !is_true(invoke(from.is_grad_enabled.get(), {}));
  if (call.is_cleared || !(flags & kHasDerivatives)) return nullptr;
  return says_yes(from.is_transforming) ? through_dispatcher(call, arguments)
                                        : with_gradient(call, arguments, wanted);
}

PyObject* rescue_for_torch(const Function& function, Arguments arguments) {
  static Kept<> callee;
  if (!torch_tensor_class.find()) return nullptr;
  const bool is_compiled = is_under_compiler();
  const auto [values, positional, keywords] = arguments;
  for (Py_ssize_t i = positional + (keywords ? tuple_size(keywords) : 0); i-- > 0;) {
    if (!is_stand_in(values[i], is_compiled)) continue;
    PyObject* rescue = package_function(callee, "_calls.torch", "rescue");
    return unless_declined(forward_call(rescue, function, {}, arguments));
  }
  return nullptr;
}

void define_tracing(PyObject* module) {
  static PyMethodDef functions[] = {
      {"_is_plain",
       [](PyObject*, PyObject* tensor) -> PyObject* {
         try {
           return PyBool_FromLong(!torch_tensor_class.has_instance(tensor) ||
                                  is_plain_tensor(tensor));
         } catch (...) {
           return raise_current_exception(nullptr), nullptr;
         }
       },
       METH_O, nullptr},
      {}};
  check(PyModule_AddFunctions(module, functions));
  add_by_name<infer_on_meta>(module, "_infer");
  add_by_name<infer_on_guesses>(module, "_infer_on_guesses");
}

}  // namespace opsmith::bind
