#include "arrays.h"

#include "devices.h"
#include "diversions.h"
#include "dlpack.h"

namespace opsmith::bind {
namespace {

constexpr const ArrayKind* kKinds[] = {&own_kind, &numpy_kind, &torch_kind, &opsmith_kind};

}  // namespace

const ArrayKind own_kind{
    .name = "Tensor",
    .flag = Arrays::Own,
    .holds = [](PyObject* object) { return PyObject_TypeCheck(object, tensor_class()) != 0; },
    .borrow = [](PyObject* object, Use) { return tensor_of(object); },
    .allocate = [](Ints shape, DType dtype, Device,
                   Use) { return Array{Object(), Tensor::empty(shape, dtype)}; },
    .wrap = [](const Tensor& tensor, PyObject*, const Tensor*) { return wrap_tensor(tensor); },
};

const ArrayKind* any_kind_of(PyObject* object) {
  // A class that is not on the heap, such as ndarray, lives for ever and keeps its bases.
  static const PyTypeObject* last_class = nullptr;
  static const ArrayKind* last_kind = nullptr;
  if (Py_TYPE(object) == last_class) return last_kind;
  // Overloads often try numbers and None here, and asking for a package that is absent is slow.
  if (object == Py_None || PyFloat_CheckExact(object) || PyLong_CheckExact(object)) return nullptr;
  for (const ArrayKind* kind : kKinds) {
    if (!kind->holds(object)) continue;
    if (!PyType_HasFeature(Py_TYPE(object), Py_TPFLAGS_HEAPTYPE)) {
      last_class = Py_TYPE(object), last_kind = kind;
    }
    return kind;
  }
  return nullptr;
}

const ArrayKind& default_kind() {
  for (const ArrayKind* kind : kKinds) {
    if (library().has(kind->flag)) return *kind;
  }
  return own_kind;
}

void check_needs_no_gradient(PyObject* object, PyObject* is_grad_enabled, Use use) {
  static Name requires_grad = "requires_grad";
  if (!is_true(Object(PyObject_GetAttr(object, requires_grad.get()))) ||
      !is_true(invoke(is_grad_enabled, {}))) {
    return;
  }
  if (use.has_derivatives) throw NeedsGradient();
  OPSMITH_RAISE(NoDerivative, "the tensor requires grad, but the operator has no derivative; ",
                "pass its .detach(), or call under no_grad()");
}

std::string kinds_remark(bool is_member, const ArrayKind* given) {
  const unsigned own = unsigned(Arrays::Own), taken = is_member ? own : library().arrays;
  if (taken == own && (!given || given == &own_kind)) return "";
  std::string names;
  for (const ArrayKind* kind : kKinds) {
    if (!(taken & unsigned(kind->flag))) continue;
    if (!names.empty()) names += " or ";
    names += kind == &own_kind ? tensor_class()->tp_name : kind->name;
  }
  return " (a Tensor here is " + names + ")";
}

Tensor borrow_any(PyObject* object) {
  const ArrayKind* kind = any_kind_of(object);
  Tensor tensor = kind ? kind->borrow(object, Use()) : import_dlpack(object);
  check_reachable(detail::as_dense(tensor));
  // Only `__dlpack__` brings the two libraries' streams into order.
  const bool needs_stream = kind && kind != &own_kind && !detail::place_of(tensor).is_cpu();
  return needs_stream ? import_dlpack(Object(PyObject_CallMethod(object, "detach", nullptr)).get())
                      : tensor;
}

}  // namespace opsmith::bind
