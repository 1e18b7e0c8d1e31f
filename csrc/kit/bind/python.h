// References, errors and lookups, over CPython's C API.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <utility>

#include "../core/shape.h"
#include "cpython.h"

namespace opsmith::bind {

// Thrown while a Python exception is set, to unwind to the entry point.
struct PythonError {};

// Sets the Python exception for the C++ exception that is being handled.
void raise_current_exception(const char* function, const char* argument = nullptr);

// During shutdown, CPython ends a daemon thread that asks for the GIL by unwinding its stack. That
// would run destructors which need the GIL, so a handler stops the thread here instead.
[[noreturn]] void wait_for_process_to_end();

// One strong reference.
class Object {
 public:
  Object() = default;
  // Takes a new reference from the C API, where null means an error.
  explicit Object(PyObject* owned) : object_(owned) {
    if (!owned) throw PythonError();
  }
  Object(Object&& other) noexcept : object_(other.release()) {}
  Object& operator=(Object other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Object() { Py_XDECREF(object_); }

  static Object borrow(PyObject* object) { return Object(Py_NewRef(object)); }

  PyObject* get() const { return object_; }
  PyObject* release() { return std::exchange(object_, nullptr); }
  explicit operator bool() const { return object_ != nullptr; }

 private:
  PyObject* object_ = nullptr;
};

// Passes on a result of the C API, where a negative one means an error.
template <class T>
T check(T status) {
  if (status < 0) throw PythonError();
  return status;
}

// Empty if the dict lacks the key.
inline Object dict_item(PyObject* dict, PyObject* key) {
  PyObject* found = find_in_dict(dict, key);
  return found ? Object(found) : Object();
}

inline bool is_true(const Object& object) {
  return object.get() != Py_False && check(PyObject_IsTrue(object.get()));
}

// An interned string that is made on first use, and kept.
class Name {
 public:
  constexpr Name(const char* text) : text_(text) {}
  PyObject* get() {
    PyObject* known = object_.peek();
    return known ? known : intern();
  }

 private:
  PyObject* intern();

  const char* text_;
  Kept<> object_;
};

Object attribute(PyObject* object, const char* name);
inline Object invoke(PyObject* callable, std::initializer_list<PyObject*> arguments) {
  return Object(vectorcall(callable, arguments.begin(), arguments.size(), nullptr));
}
Object invoke_method(PyObject* object, Name& name);
Object import_attribute(const char* module, const char* name);

// That of a METH_FASTCALL function. CPython keeps a pointer to it, so it is never freed.
template <class Function>
PyMethodDef* new_method_definition(const char* name, Function* function,
                                   const char* doc = nullptr) {
  return new PyMethodDef{name,
                         reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(function)),
                         METH_FASTCALL | METH_KEYWORDS, doc};
}

// `finish_tuple` takes what `new_tuple` gave for the same type, once that has been filled.
Object new_tuple(Py_ssize_t size, PyTypeObject* type);
Object finish_tuple(Object tuple, PyTypeObject* type);

// A tuple of the Objects that `item(index)` gives. `type` may be a subclass of tuple.
template <class Function>
Object make_tuple(std::size_t size, Function item, PyTypeObject* type = &PyTuple_Type) {
  Object tuple = new_tuple(static_cast<Py_ssize_t>(size), type);
  for (std::size_t i = 0; i < size; ++i) fill_tuple(tuple.get(), i, item(i).release());
  return OPSMITH_FULL_OR(tuple, finish_tuple(std::move(tuple), type));
}

Object int_tuple(Ints values, PyTypeObject* type = &PyTuple_Type);

// Runs `function` with the GIL, on any thread. It does nothing once Python has shut down.
template <class Function>
void with_gil(Function function) {
  if (!Py_IsInitialized()) return;
  const PyGILState_STATE state = PyGILState_Ensure();
  function();
  PyGILState_Release(state);
}

}  // namespace opsmith::bind
