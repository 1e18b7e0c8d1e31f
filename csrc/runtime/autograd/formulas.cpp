#include "formulas.h"

#include "kit/bind/package.h"

namespace opsmith::autograd {
namespace {

template <class Function>
void for_each_item(PyObject* sequence, Function function) {
  const Object items(PySequence_Tuple(sequence));
  for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(items.get()); ++i)
    function(PyTuple_GET_ITEM(items.get(), i));
}

Formula read_formula(PyObject* row) {
  PyObject *inputs, *function, *needs;
  if (!PyArg_Parse(row, "(OOO)", &inputs, &function, &needs)) throw bind::PythonError();
  Formula formula;
  if (function != Py_None) formula.function = Object::borrow(function);
  for_each_item(inputs, [&](PyObject* slot) {
    formula.inputs.push_back(static_cast<int>(bind::check(PyLong_AsLong(slot))));
  });
  for_each_item(needs, [&](PyObject* need) {
    int slot;
    const char* attribute;
    if (!PyArg_Parse(need, "(is)", &slot, &attribute)) throw bind::PythonError();
    formula.needs.push_back(
        {slot, *attribute ? Object(PyUnicode_InternFromString(attribute)) : Object()});
  });
  return formula;
}

}  // namespace

const std::vector<Formula>& formulas_of(bind::Binding& binding) {
  if (!binding.extension_data) {
    std::vector<Formula> formulas;
    if (binding.flags & bind::kHasDerivatives) {
      const Object table = bind::package_attribute("_derivatives", "FORMULAS");
      for_each_item(Object(PyMapping_GetItemString(table.get(), binding.op->name)).get(),
                    [&](PyObject* row) { formulas.push_back(read_formula(row)); });
    }
    // Never destroyed, as that would happen after Python has shut down.
    binding.extension_data = new std::vector<Formula>(std::move(formulas));
  }
  return *static_cast<const std::vector<Formula>*>(binding.extension_data);
}

}  // namespace opsmith::autograd
