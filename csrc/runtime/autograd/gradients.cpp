#include "gradients.h"

#include "history.h"
#include "kit/core/loops.h"
#include "kit/core/strides.h"
#include "kit/device/guards.h"
#include "kit/kinds/own.h"
#include "kit/types/device.h"
#include "kit/types/dtype.h"

namespace opsmith::autograd {
namespace {

using bind::tensor_of;

// Tensor's own method, which a subclass cannot have replaced.
Object call_method(const char* name, std::initializer_list<PyObject*> arguments) {
  return bind::invoke(bind::attribute(reinterpret_cast<PyObject*>(bind::tensor_class), name).get(),
                      arguments);
}

void check_is_tensor(PyObject* object, std::string_view what) {
  if (bind::is_own_tensor(object)) return void(detail::as_dense(tensor_of(object)));
  PyErr_Format(PyExc_TypeError, "%s must be a Tensor, not %s", std::string(what).c_str(),
               Py_TYPE(object)->tp_name);
  throw bind::PythonError();
}

Object summed_to(const Object& gradient, Ints shape, const Node& from) {
  const Shape given = tensor_of(gradient.get()).shape();
  const std::int64_t added = std::int64_t(given.size()) - std::int64_t(shape.size());
  Shape dims;
  bool fits = added >= 0;
  for (std::int64_t dim = 0; fits && dim < std::int64_t(given.size()); ++dim) {
    if (dim >= added && shape[dim - added] == given[dim]) continue;
    fits = dim < added || shape[dim - added] == 1;
    dims.append(dim);
  }
  if (!fits) {
    OPSMITH_RAISE(Runtime, from.name(), " gave a gradient of the shape ", given,
                  " for an input of the shape ", shape);
  }
  const bool only_leading = std::int64_t(dims.size()) == added;
  Object sum = call_method("sum", {gradient.get(), bind::int_tuple(dims).get()});
  return only_leading ? std::move(sum)
                      : call_method("view", {sum.get(), bind::int_tuple(shape).get()});
}

bool has_strides(const Tensor& tensor, Ints strides) {
  return strides.empty() ? tensor.is_contiguous() : detail::equal(tensor.strides(), strides);
}

// Whether nothing else can see the gradient's memory.
bool can_take_over(PyObject* gradient) {
  const detail::TensorImpl& impl = detail::impl(tensor_of(gradient));
  return Py_REFCNT(gradient) == 1 && Py_IS_TYPE(gradient, bind::tensor_class) &&
         !find_history(gradient) && impl.references == 1 && impl.storage->references == 1 &&
         impl.storage->owns_memory() && !impl.storage->read_only;
}

Object new_tensor(const Output& output, Ints strides = {}) {
  const OptionalDeviceGuard guard(output.is_on_device() ? std::optional(output.place.device)
                                                        : std::nullopt);
  return bind::wrap_tensor(detail::empty_at(output.place, output.shape, strides, output.dtype));
}

}  // namespace

Object conform(Object gradient, const Output& output, const Node& from) {
  if (!bind::is_own_tensor(gradient.get()))
    check_is_tensor(gradient.get(), "a gradient from " + from.name());
  detail::as_dense(tensor_of(gradient.get()));
  if (!detail::equal(tensor_of(gradient.get()).shape(), output.shape))
    gradient = summed_to(gradient, output.shape, from);
  const Tensor tensor = tensor_of(gradient.get());
  if (tensor.dtype() == output.dtype && tensor.device() == output.place.device) return gradient;
  if (!is_complex_dtype(output.dtype)) gradient = bind::attribute(gradient.get(), "real");
  PyObject* dtype = bind::dtype_object(output.dtype);
  return call_method("to", {gradient.get(), bind::device_object(output.place.device).get(), dtype});
}

void check_is_like(PyObject* gradient, const Output& output, const char* what) {
  check_is_tensor(gradient, what);
  const Tensor& tensor = tensor_of(gradient);
  OPSMITH_CHECK(detail::equal(tensor.shape(), output.shape), what, " has the shape ",
                tensor.shape(), ", but its tensor has ", output.shape);
  OPSMITH_CHECK(tensor.dtype() == output.dtype, what, " has the dtype ", tensor.dtype(),
                ", but its tensor has ", output.dtype);
  OPSMITH_CHECK(tensor.device() == output.place.device, what, " is on ", tensor.device(),
                ", but its tensor is on ", output.place.device);
}

Object zeros_for(const Output& output) { return call_method("zero_", {new_tensor(output).get()}); }

Object writable(Object gradient) {
  if (can_take_over(gradient.get()) && rule::is_dense(tensor_of(gradient.get()))) return gradient;
  return call_method("clone", {gradient.get()});
}

Object run_hooks(Object gradient, const Output& output) {
  if (!output.hooks) return gradient;
  // A copy, since a hook may remove itself.
  const Object hooks(PyDict_Values(output.hooks.get()));
  for (Py_ssize_t i = 0; i < PyList_GET_SIZE(hooks.get()); ++i) {
    Object replacement = bind::invoke(PyList_GET_ITEM(hooks.get(), i), {gradient.get()});
    if (replacement.get() != Py_None) gradient = std::move(replacement);
    check_is_like(gradient.get(), output, "the gradient from a hook");
  }
  return gradient;
}

void keep(Object gradient, Output& output) {
  const bool is_ready = !output.gradient && can_take_over(gradient.get()) &&
                        has_strides(tensor_of(gradient.get()), output.strides);
  if (!is_ready && !output.gradient)
    gradient = call_method("copy_", {new_tensor(output, output.strides).get(), gradient.get()});
  // A kernel may let another thread in, so the sum is taken out while it is added to.
  while (output.gradient) {
    Object sum = std::move(output.gradient);
    try {
      gradient = call_method(is_recording() ? "add" : "add_", {sum.get(), gradient.get()});
    } catch (const bind::PythonError&) {
      output.gradient = std::move(sum);
      throw;
    }
  }
  output.gradient = std::move(gradient);
}

}  // namespace opsmith::autograd
