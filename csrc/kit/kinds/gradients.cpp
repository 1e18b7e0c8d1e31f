#include "gradients.h"

#include "../bind/parser.h"

namespace opsmith::bind {
namespace {

PackageClass no_derivative_error("_NoDerivativeError");

PyObject* call_with_gradient(const Call& call, Arguments arguments) {
  return forward_match(package_attribute("_calls", "with_gradient").get(), call, arguments)
      .release();
}

}  // namespace

void check_needs_no_gradient(PyObject* object, PyObject* is_grad_enabled, const Use& use) {
  static Name requires_grad = "requires_grad";
  if (!is_true(Object(PyObject_GetAttr(object, requires_grad.get()))) ||
      !is_true(invoke(is_grad_enabled, {}))) {
    return;
  }
  if (use.has_derivatives) throw Redirection{call_with_gradient};
  const char* message =
      "the tensor requires grad, but the operator has no derivative; pass its .detach(), or call "
      "under no_grad()";
  OPSMITH_CHECK(use.argument, message);
  PyErr_Format(no_derivative_error.object(), "%s(): argument '%s': %s", use.function, use.argument,
               message);
  throw PythonError();
}

}  // namespace opsmith::bind
