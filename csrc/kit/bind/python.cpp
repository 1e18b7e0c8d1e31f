#include "python.h"

#include <new>
#include <stdexcept>

#include "../core/threads.h"

namespace opsmith::bind {

void wait_for_process_to_end() { detail::sleep_for_ever(); }

[[gnu::cold]] void raise_current_exception(const char* function, const char* argument) {
  // %s replaces what is not UTF-8.
  const auto raise = [=](PyObject* type, const char* message) {
    if (argument)
      PyErr_Format(type, "%s(): argument '%s': %s", function, argument, message);
    else if (function)
      PyErr_Format(type, "%s(): %s", function, message);
    else
      PyErr_Format(type, "%s", message);
  };
  try {
    throw;
  } catch (const PythonError&) {
  } catch (const Error& error) {
    PyObject* const types[] = {PyExc_ValueError,          PyExc_IndexError,  PyExc_RuntimeError,
                               PyExc_NotImplementedError, PyExc_BufferError, PyExc_MemoryError};
    raise(types[static_cast<int>(error.kind())], error.what());
  } catch (const std::bad_alloc&) {
    raise(PyExc_MemoryError, "out of memory");
  } catch (const std::out_of_range& error) {
    raise(PyExc_IndexError, error.what());
  } catch (const std::invalid_argument& error) {
    raise(PyExc_ValueError, error.what());
  } catch (const std::exception& error) {
    raise(PyExc_RuntimeError, error.what());
  } catch (...) {
    // An exception that is not C++'s own is CPython ending this thread.
    if (!std::current_exception()) wait_for_process_to_end();
    raise(PyExc_RuntimeError, "the kernel threw something that is no std::exception");
  }
}

PyObject* Name::intern() {
  return object_.keep(Object(PyUnicode_InternFromString(text_)).release());
}

Object attribute(PyObject* object, const char* name) {
  return Object(PyObject_GetAttrString(object, name));
}

Object invoke_method(PyObject* object, Name& name) {
  return Object(PyObject_CallMethodObjArgs(object, name.get(), nullptr));
}

Object import_attribute(const char* module, const char* name) {
  return attribute(Object(PyImport_ImportModule(module)).get(), name);
}

Object int_tuple(Ints values, PyTypeObject* type) {
  const auto item = [&](std::size_t i) { return Object(PyLong_FromLongLong(values[i])); };
  return make_tuple(values.size(), item, type);
}

#ifndef Py_LIMITED_API

Object new_tuple(Py_ssize_t size, PyTypeObject* type) {
  if (type == &PyTuple_Type) return Object(PyTuple_New(size));
  Object tuple(type->tp_alloc(type, size));
#if PY_VERSION_HEX >= 0x030E0000
  // A tuple keeps its hash, and tp_alloc's zero would pass for one that has been computed.
  reinterpret_cast<PyTupleObject*>(tuple.get())->ob_hash = -1;
#endif
  return tuple;
}

std::string type_name(PyTypeObject* type) { return type->tp_name; }

#else

Object new_tuple(Py_ssize_t size, PyTypeObject*) { return Object(PyTuple_New(size)); }

// Only tuple's own `__new__` knows what else a later Python keeps in a tuple, such as its hash.
Object finish_tuple(Object tuple, PyTypeObject* type) {
  if (type == &PyTuple_Type) return tuple;
  const auto make = reinterpret_cast<newfunc>(PyType_GetSlot(&PyTuple_Type, Py_tp_new));
  return Object(make(type, Object(PyTuple_Pack(1, tuple.get())).get(), nullptr));
}

[[gnu::cold]] std::string type_name(PyTypeObject* type) {
  Object name(PyType_GetName(type));
  if (PyType_HasFeature(type, Py_TPFLAGS_IMMUTABLETYPE)) {
    const Object module = attribute(reinterpret_cast<PyObject*>(type), "__module__");
    if (PyUnicode_Check(module.get()) && PyUnicode_CompareWithASCIIString(module.get(), "builtins"))
      name = Object(PyUnicode_FromFormat("%U.%U", module.get(), name.get()));
  }
  const char* text = PyUnicode_AsUTF8AndSize(name.get(), nullptr);
  return text ? text : throw PythonError();
}

PyObject* vectorcall(PyObject* callable, PyObject* const* args, std::size_t count,
                     PyObject* names) {
  if (!names && count == 0) return PyObject_CallNoArgs(callable);
  if (!names && count <= 3) {
    return PyObject_CallFunctionObjArgs(callable, args[0], count > 1 ? args[1] : nullptr,
                                        count > 2 ? args[2] : nullptr, nullptr);
  }
  try {
    const Object placed = make_tuple(count, [&](std::size_t i) { return Object::borrow(args[i]); });
    const Object named = names ? Object(PyDict_New()) : Object();
    for (Py_ssize_t i = 0; names && i < tuple_size(names); ++i)
      check(PyDict_SetItem(named.get(), tuple_item(names, i), args[count + i]));
    return PyObject_Call(callable, placed.get(), named.get());
  } catch (const PythonError&) {
    return nullptr;
  }
}

#endif

}  // namespace opsmith::bind
