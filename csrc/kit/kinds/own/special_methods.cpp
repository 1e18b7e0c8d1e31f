// What Python expects of the special methods of a library's own Tensor.
#include "../../bind/imports.h"
#include "../../bind/package.h"
#include "shortcut.h"

namespace opsmith::bind {
namespace {

PackageClass unsupported_error("_UnsupportedError");

// Makes the ValueError that is set a TypeError too.
[[gnu::cold]] void adapt_to_protocol() {
  PyObject *type, *error, *traceback;
  PyErr_Fetch(&type, &error, &traceback);
  PyErr_NormalizeException(&type, &error, &traceback);
  const Object old_type(type), old_error(error), held(traceback ? traceback : Py_NewRef(Py_None));
  try {
    Object message(PyObject_Str(error));
    PyErr_Restore(Py_NewRef(unsupported_error.object()), message.release(), Py_XNewRef(traceback));
  } catch (...) {
    raise_current_exception(nullptr);
  }
}

}  // namespace

PyObject* call_protocol(PyObject* self, PyObject* const* args, std::ptrdiff_t count,
                        PyObject* keywords, const Function& function) {
  PyObject* result = try_shortcut(self, args, count, keywords, function);
  if (!result && PyErr_Occurred() == PyExc_ValueError) adapt_to_protocol();
  return result;
}

bool declines_operand(const Function& function, PyObject* operand) {
  const std::string_view name = function.name;
  // Python compares by identity what is declined, which nobody means by two arrays.
  if (name.ends_with(".__eq__") || name.ends_with(".__ne__")) {
    OPSMITH_CHECK(!ndarray_class.has_instance(operand),
                  "a Tensor cannot be compared with an ndarray; convert one of them");
    return true;
  }
  // NumPy's stubs let a timedelta64 be ordered against anything, so this must be no TypeError.
  const bool orders = name.ends_with(".__lt__") || name.ends_with(".__le__") ||
                      name.ends_with(".__gt__") || name.ends_with(".__ge__");
  OPSMITH_CHECK(!orders || !numpy_timedelta_class.has_instance(operand),
                "the dtype timedelta64 is not supported");
  // An array or a scalar of NumPy's would take the operation over, though the checkers reject it.
  if (ndarray_class.has_instance(operand)) return false;
  // After `+=`, Python asks the tensor's own `+` first.
  return !numpy_scalar_class.has_instance(operand) || name.starts_with("Tensor.__i");
}

}  // namespace opsmith::bind
