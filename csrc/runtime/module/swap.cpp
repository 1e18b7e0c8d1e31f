// The native half of opsmith.utils.swap_tensors. Once its checks have passed, no Python code runs
// until it is done, so nobody sees a tensor that is half swapped.
#include <opsmith/pybind11.h>
#include <structmember.h>

#include <algorithm>
#include <string>
#include <vector>

#include "kit/bind/tensor_object.h"

namespace opsmith {
namespace {

struct Slot {
  std::string name;
  Py_ssize_t offset;
};

// The slots that subclasses have added, by name.
std::vector<Slot> slots_of(PyTypeObject* type) {
  std::vector<Slot> slots;
  for (; type != bind::tensor_class; type = type->tp_base) {
    for (const PyMemberDef* member = type->tp_members; member && member->name; ++member) {
      if (member->type == T_OBJECT_EX) slots.push_back({member->name, member->offset});
    }
  }
  std::ranges::stable_sort(slots, {}, &Slot::name);
  return slots;
}

std::string describe(const PyTypeObject* type, const std::vector<Slot>& slots) {
  std::string names;
  for (const Slot& slot : slots) names += (names.empty() ? "" : ", ") + slot.name;
  return detail::join({type->tp_name, " has (", names, ")"});
}

// Whether an instance holds nothing but a tensor's own fields and these slots.
bool is_plain(const PyTypeObject* type, const std::vector<Slot>& slots) {
  const std::size_t size = sizeof(bind::TensorObject) + slots.size() * sizeof(PyObject*);
  return static_cast<std::size_t>(type->tp_basicsize) == size &&
         type->tp_dictoffset == bind::tensor_class->tp_dictoffset;
}

bind::TensorObject& checked(pybind11::handle object, const char* name) {
  if (!PyObject_TypeCheck(object.ptr(), bind::tensor_class)) {
    throw pybind11::type_error(
        detail::join({"swap_tensors(): argument '", name, "' must be Tensor, not ",
                      Py_TYPE(object.ptr())->tp_name}));
  }
  return *reinterpret_cast<bind::TensorObject*>(object.ptr());
}

PyObject*& value_of(bind::TensorObject& object, const Slot& slot) {
  return *reinterpret_cast<PyObject**>(reinterpret_cast<char*>(&object) + slot.offset);
}

void swap_tensors(pybind11::handle first, pybind11::handle second) {
  bind::TensorObject &a = checked(first, "a"), &b = checked(second, "b");
  PyTypeObject *type_a = Py_TYPE(&a.header), *type_b = Py_TYPE(&b.header);
  const std::vector<Slot> slots_a = slots_of(type_a), slots_b = slots_of(type_b);
  if (!std::ranges::equal(slots_a, slots_b, {}, &Slot::name, &Slot::name)) {
    OPSMITH_RAISE(Runtime, "swap_tensors(): the slots differ: ", describe(type_a, slots_a),
                  ", but ", describe(type_b, slots_b));
  }
  if (!is_plain(type_a, slots_a) || !is_plain(type_b, slots_b)) {
    OPSMITH_RAISE(Runtime, "swap_tensors(): a subclass has native fields, which cannot be moved");
  }
  // Each value goes with its class, and so keeps its offset.
  for (const Slot& slot : slots_a) std::swap(value_of(a, slot), value_of(b, slot));
  std::swap(a.tensor, b.tensor);
  std::swap(a.history, b.history);
  std::swap(a.dict, b.dict);
  Py_SET_TYPE(&a.header, type_b);
  Py_SET_TYPE(&b.header, type_a);
}

}  // namespace
}  // namespace opsmith

OPSMITH_PYBIND11(module) {
  module.def("_swap_tensors", opsmith::swap_tensors);
  module.def("_set_contents", [](pybind11::handle target, const opsmith::Tensor& contents) {
    opsmith::bind::replace_tensor(&opsmith::checked(target, "target").header, contents);
  });
}
