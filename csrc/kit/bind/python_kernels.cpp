// Calls a kernel that is a function of the package.
#include "steps.h"

namespace opsmith::bind {

PyObject* run_in_python(Call& call) {
  Binding& binding = *call.binding;
  if (call.op->infer) call.op->infer(call);
  // In the order of the slots. A parameter of the type None has no object, and is left out.
  const std::size_t slots = call.op->arguments;
  PyObject** arguments = call.arena.reserve<PyObject*>(slots);
  for (std::size_t slot = 0; slot < slots; ++slot) arguments[slot] = nullptr;
  for (const Parameter& parameter : call.signature->parameters()) {
    const Type& type = parameter.type->innermost();
    if (!type.to_python) continue;
    Object argument(to_python(call, type, call.slots[parameter.slot]));
    arguments[parameter.slot] = call.arena.keep(std::move(argument))->get();
  }
  std::size_t count = 0;
  for (std::size_t slot = 0; slot < slots; ++slot) {
    if (arguments[slot]) arguments[count++] = arguments[slot];
  }
  PyObject* kernel = detail::atomic::load<detail::kAcquire>(binding.python_kernel);
  if (!kernel) {
    kernel = package_attribute(binding.python_module, binding.python_name).release();
    detail::atomic::store<detail::kRelease>(binding.python_kernel, kernel);
  }
  return Object(vectorcall(kernel, arguments, count, nullptr)).release();
}

}  // namespace opsmith::bind
