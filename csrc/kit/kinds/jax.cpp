// JAX's arrays and tracers. A call runs a jitted function, which the package's `_calls.jax` makes
// once for each overload and each value of the arguments that are no arrays.
#include "../bind/dlpack.h"
#include "../bind/imports.h"
#include "deferred.h"
#include "jax/encoding.h"
#include "jax/handler.h"

namespace opsmith::bind {
namespace {

// Every new float is a new function, so a program that sweeps one must not keep them all.
constexpr Py_ssize_t kMostFunctions = 1024;

Imported jax_array_class("jax", "Array"), jax_tracer_class("jax.core", "Tracer");

// A tracer is an instance without being of a subclass, and only if it stands for an array.
bool is_jax_array(PyObject* object) {
  return jax_array_class.has_instance(object) ||
         (jax_array_class.find() && check(PyObject_IsInstance(object, jax_array_class.get())));
}

bool has_tracer(Call& call) {
  bool found = false;
  for (const Parameter& parameter : call.signature->parameters()) {
    for_each_array(call.slots[parameter.slot],
                   [&](Value& each) { found |= jax_tracer_class.has_instance(object_of(each)); });
  }
  return found;
}

PyObject* divert_to_jax(Call& call, Arguments arguments) {
  static Kept<> kept, prepare;
  if (!has_arrays(call)) return nullptr;
  if (!is_deferred(*call.binding))
    return call.binding->python_module || has_tracer(call) ? answer_at_once(call) : nullptr;
  const xla::Encoded encoded = xla::encode(call);
  const Object key(PyBytes_FromStringAndSize(encoded.bytes.data(), encoded.bytes.size()));
  PyObject* functions = kept.get([] { return Object(PyDict_New()).release(); });
  Object function = dict_item(functions, key.get());
  if (!function) {
    const std::string portable = xla::as_attribute(call, encoded);
    const Object attribute(PyBytes_FromStringAndSize(portable.data(), portable.size()));
    function = forward_match(package_function(prepare, "_calls.jax", "prepare"), call, arguments,
                             attribute.get());
    if (PyDict_Size(functions) >= kMostFunctions) PyDict_Clear(functions);
    check(PyDict_SetItem(functions, key.get(), function.get()));
  }
  return Object(vectorcall(function.get(), encoded.arrays, encoded.count, nullptr)).release();
}

// JAX's arrays cannot change, which its capsules do not say.
Tensor borrow_jax_array(PyObject* object, const Use&) {
  OPSMITH_CHECK(!jax_tracer_class.has_instance(object), "a traced array has no values");
  Tensor tensor = import_dlpack(object);
  detail::impl(tensor).storage->read_only = true;
  return tensor;
}

void define_handlers(PyObject* module) {
  const Object handlers(PyDict_New());
  const auto add = [&](const char* platform, xla::Handler* handler) {
    const Object capsule(PyCapsule_New(reinterpret_cast<void*>(handler), nullptr, nullptr));
    check(PyDict_SetItemString(handlers.get(), platform, capsule.get()));
  };
  add("cpu", xla::on_cpu);
  if (xla::on_cuda) add("CUDA", xla::on_cuda);
  check(PyModule_AddObjectRef(module, "_xla_handlers", handlers.get()));
  define_describe(module);
}

}  // namespace

extern constexpr ArrayKind jax_kind{
    .name = "jax.Array",
    .holds = is_jax_array,
    .borrow = borrow_jax_array,
    .wrap = refuse_made_tensor,
    .divert = divert_to_jax,
    .define = define_handlers,
};

}  // namespace opsmith::bind
