#include "python.h"

#include <unistd.h>

#include <new>
#include <stdexcept>

namespace opsmith::bind {

void wait_for_process_to_end() {
  for (;;) pause();
}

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

PyObject* Name::intern() { return object_ = Object(PyUnicode_InternFromString(text_)).release(); }

Object attribute(PyObject* object, const char* name) {
  return Object(PyObject_GetAttrString(object, name));
}

Object import_attribute(const char* module, const char* name) {
  return attribute(Object(PyImport_ImportModule(module)).get(), name);
}

Object new_tuple(Py_ssize_t size, PyTypeObject* type) {
  if (type == &PyTuple_Type) return Object(PyTuple_New(size));
  Object tuple(type->tp_alloc(type, size));
#if PY_VERSION_HEX >= 0x030E0000
  // A tuple keeps its hash, and tp_alloc's zero would pass for one that has been computed.
  reinterpret_cast<PyTupleObject*>(tuple.get())->ob_hash = -1;
#endif
  return tuple;
}

Object int_tuple(Ints values, PyTypeObject* type) {
  Object tuple = new_tuple(static_cast<Py_ssize_t>(values.size()), type);
  for (std::size_t i = 0; i < values.size(); ++i) {
    PyTuple_SET_ITEM(tuple.get(), i, Object(PyLong_FromLongLong(values[i])).release());
  }
  return tuple;
}

}  // namespace opsmith::bind
