#include "saving.h"

#include "base/tensors.h"
#include "history.h"
#include "kit/bind/steps.h"
#include "kit/kinds/own.h"

namespace opsmith::autograd {
namespace {

using bind::Value;
using Tag = Value::Tag;

Object none() { return Object::borrow(Py_None); }
// That of each item for a tuple, and None for what is no tensor. A subclass has no say in it.
Object describe(PyObject* object, PyObject* attribute) {
  if (PyTuple_Check(object)) {
    return bind::make_tuple(PyTuple_GET_SIZE(object), [&](std::size_t i) {
      return describe(PyTuple_GET_ITEM(object, i), attribute);
    });
  }
  if (!bind::is_own_tensor(object)) return none();
  const Object plain = Py_IS_TYPE(object, bind::tensor_class)
                           ? Object::borrow(object)
                           : bind::wrap_tensor(bind::tensor_of(object));
  Object found(PyObject_GetAttr(plain.get(), attribute));
  return PyCallable_Check(found.get()) ? bind::invoke(found.get(), {}) : std::move(found);
}

template <class Function>
Saved save(Object object, PyObject* attribute, bool holds_tensors, Function save_tensor) {
  Saved saved;
  if (attribute) {
    saved.object = describe(object.get(), attribute);
  } else if (bind::is_own_tensor(object.get())) {
    saved.tensor = save_tensor(object.get(), 0);
  } else if (holds_tensors && PyTuple_Check(object.get())) {
    for (int i = 0; i < PyTuple_GET_SIZE(object.get()); ++i) {
      PyObject* item = PyTuple_GET_ITEM(object.get(), i);
      saved.items.push_back(bind::is_own_tensor(item) ? std::optional(save_tensor(item, i))
                                                      : std::nullopt);
    }
  } else {
    saved.object = std::move(object);
  }
  return saved;
}

}  // namespace

PyObject* tensor_in(const Value& value) {
  const bool is_array = value.tag == Tag::Array || value.tag == Tag::Foreign;
  PyObject* object = is_array ? bind::object_of(value) : nullptr;
  return object && bind::is_own_tensor(object) ? object : nullptr;
}

Saved save_argument(bind::Call& call, const bind::Parameter& parameter, PyObject* attribute,
                    const detail::Storage* written) {
  Object argument(bind::to_python(call, parameter.type->innermost(), call.slots[parameter.slot]));
  const bool holds_tensors = parameter.flags & bind::kHoldsArrays;
  return save(std::move(argument), attribute, holds_tensors, [&](PyObject* object, int) {
    Edge edge = edge_of(object);
    const Tensor& tensor = bind::tensor_of(object);
    const bool changes = detail::impl(tensor).storage == written;
    return SavedTensor(changes ? copy_of(tensor, tensor.dtype()) : tensor, std::move(edge));
  });
}

Saved save_result(PyObject* result, PyObject* attribute, int output) {
  return save(Object::borrow(result), attribute, true, [&](PyObject* object, int item) {
    SavedTensor saved(bind::tensor_of(object), {});
    if (is_differentiable(saved.tensor.dtype())) saved.own_output = output + item;
    return saved;
  });
}

}  // namespace opsmith::autograd
