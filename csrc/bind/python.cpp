#include "python.h"

#include <unistd.h>

#include <new>
#include <stdexcept>

namespace opsmith::bind {
namespace {

void raise(PyObject* type, const char* function, const char* message) {
  // %s replaces what is not UTF-8.
  function ? PyErr_Format(type, "%s(): %s", function, message) : PyErr_Format(type, "%s", message);
}

}  // namespace

void wait_for_process_to_end() {
  for (;;) pause();
}

void raise_current_exception(const char* function) {
  try {
    throw;
  } catch (const PythonError&) {
  } catch (const Error& error) {
    PyObject* const types[] = {PyExc_ValueError,          PyExc_IndexError,  PyExc_RuntimeError,
                               PyExc_NotImplementedError, PyExc_BufferError, PyExc_MemoryError};
    raise(types[static_cast<int>(error.kind())], function, error.what());
  } catch (const std::bad_alloc&) {
    raise(PyExc_MemoryError, function, "out of memory");
  } catch (const std::out_of_range& error) {
    raise(PyExc_IndexError, function, error.what());
  } catch (const std::invalid_argument& error) {
    raise(PyExc_ValueError, function, error.what());
  } catch (const std::exception& error) {
    raise(PyExc_RuntimeError, function, error.what());
  } catch (...) {
    // An exception that is not C++'s own is CPython ending this thread.
    if (!std::current_exception()) wait_for_process_to_end();
    raise(PyExc_RuntimeError, function, "the kernel threw something that is no std::exception");
  }
}

PyObject* Name::intern() { return object_ = Object(PyUnicode_InternFromString(text_)).release(); }

Object attribute(PyObject* object, const char* name) {
  return Object(PyObject_GetAttrString(object, name));
}

Object invoke(PyObject* callable, std::initializer_list<PyObject*> arguments) {
  return Object(PyObject_Vectorcall(callable, arguments.begin(), arguments.size(), nullptr));
}

Object import_attribute(const char* module, const char* name) {
  return attribute(Object(PyImport_ImportModule(module)).get(), name);
}

PyTypeObject* ImportedClass::find() {
  PyObject* found = PyDict_GetItem(PyImport_GetModuleDict(), module_.get());
  if (!found || !PyModule_Check(found)) return nullptr;
  PyObject* type = PyDict_GetItemString(PyModule_GetDict(found), name_);
  if (type && PyType_Check(type)) type_ = reinterpret_cast<PyTypeObject*>(Py_NewRef(type));
  return type_;
}

Object new_tuple(Py_ssize_t size, PyTypeObject* type) {
  return Object(type == &PyTuple_Type ? PyTuple_New(size) : type->tp_alloc(type, size));
}

Object int_tuple(Ints values, PyTypeObject* type) {
  Object tuple = new_tuple(static_cast<Py_ssize_t>(values.size()), type);
  for (std::size_t i = 0; i < values.size(); ++i) {
    PyTuple_SET_ITEM(tuple.get(), i, Object(PyLong_FromLongLong(values[i])).release());
  }
  return tuple;
}

}  // namespace opsmith::bind
