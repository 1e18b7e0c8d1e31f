// A state is a pair: a tuple of the declared results, and what a subclass's instance holds besides.
#include "pickling.h"

#include "../bind/tables.h"

namespace opsmith::bind {
namespace {

const Class& picklable_class(PyObject* self) {
  for (const Class* declared : library().classes) {
    if (!PyObject_TypeCheck(self, reinterpret_cast<PyTypeObject*>(declared->type))) continue;
    if (declared->get_state) return *declared;
    PyErr_Format(PyExc_TypeError,
                 "cannot pickle or copy a %s: its library declares no __getstate__ for it",
                 declared->name);
    throw PythonError();
  }
  OPSMITH_RAISE(Runtime, "the object is of no declared class");
}

Object base_method(const char* name) {
  return attribute(reinterpret_cast<PyObject*>(&PyBaseObject_Type), name);
}

Object get_state(PyObject* self, PyObject*) {
  const Exported& getter = *picklable_class(self).get_state;
  Object results(getter.entry(self, nullptr, 0, nullptr));
  if (const int count = getter.function->first->binding->op->results; count < 2)
    results = Object(PyTuple_Pack(count, results.get()));
  return Object(
      PyTuple_Pack(2, results.get(), invoke(base_method("__getstate__").get(), {self}).get()));
}

// `attributes` is None, a dict, or a pair of those with the values of `__slots__` in the second.
void set_attributes(PyObject* self, PyObject* attributes) {
  const bool has_slots = PyTuple_Check(attributes) && tuple_size(attributes) == 2;
  if (PyObject* dict = has_slots ? tuple_item(attributes, 0) : attributes; dict != Py_None)
    invoke(attribute(attribute(self, "__dict__").get(), "update").get(), {dict});
  if (!has_slots) return;
  const Object items(PySequence_Tuple(Object(PyMapping_Keys(tuple_item(attributes, 1))).get()));
  for (Py_ssize_t i = 0; i < tuple_size(items.get()); ++i) {
    PyObject* name = tuple_item(items.get(), i);
    check(PyObject_SetAttr(self, name,
                           Object(PyObject_GetItem(tuple_item(attributes, 1), name)).get()));
  }
}

Object set_state(PyObject* self, PyObject* state) {
  const Class& declared = picklable_class(self);
  OPSMITH_CHECK(
      PyTuple_Check(state) && tuple_size(state) == 2 && PyTuple_Check(tuple_item(state, 0)),
      "this is no state of a ", declared.name);
  PyObject* results = tuple_item(state, 0);
  detail::Arena arena;
  PyObject** values = arena.reserve<PyObject*>(tuple_size(results));
  for (Py_ssize_t i = 0; i < tuple_size(results); ++i) values[i] = tuple_item(results, i);
  Object none(declared.set_state->entry(self, values, tuple_size(results), nullptr));
  set_attributes(self, tuple_item(state, 1));
  return none;
}

// That of `object` refuses such a class under the protocols 0 and 1.
Object reduce_instance(PyObject* self, PyObject*) {
  const Object state = invoke(attribute(self, "__getstate__").get(), {});
  return Object(Py_BuildValue("O(O)O", import_attribute("copyreg", "__newobj__").get(),
                              Py_TYPE(self), state.get()));
}

template <Object (*Method)(PyObject*, PyObject*)>
PyObject* pickling_entry(PyObject* self, PyObject* argument) {
  try {
    return Method(self, argument).release();
  } catch (...) {
    raise_current_exception(nullptr);
    return nullptr;
  }
}

}  // namespace

PyMethodDef pickling_methods[] = {
    {"__getstate__", pickling_entry<get_state>, METH_NOARGS,
     "__getstate__($self, /)\n--\n\nHelper for pickle."},
    {"__setstate__", pickling_entry<set_state>, METH_O,
     "__setstate__($self, state, /)\n--\n\nHelper for pickle."},
    {"__reduce__", pickling_entry<reduce_instance>, METH_NOARGS,
     "__reduce__($self, /)\n--\n\nHelper for pickle."},
    {},
};

}  // namespace opsmith::bind
