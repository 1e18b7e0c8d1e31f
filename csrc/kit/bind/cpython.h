// What differs among CPython's full API, its limited API of 3.11, and its free-threaded build.
//
// Py_RETURN_NONE and its like must not be used: under the headers of 3.12 they take no reference,
// even for a module that is to run on 3.11.
#pragma once

#include <Python.h>

#include <string>

#include "../core/portable.h"

// For a variable that calls change, and that the GIL guards where there is one.
#ifdef Py_GIL_DISABLED
#define OPSMITH_PER_THREAD thread_local
#else
#define OPSMITH_PER_THREAD
#endif

#ifdef Py_LIMITED_API
#define OPSMITH_FULL_OR(full, limited) limited
#else
#define OPSMITH_FULL_OR(full, limited) full
#endif

namespace opsmith::bind {

#ifdef Py_GIL_DISABLED
inline constexpr bool kHasGil = false;
#else
inline constexpr bool kHasGil = true;
#endif

// A pointer that is found on first use, and kept until the process ends. Threads that come at once
// may each find one, and then all use the first. No lock is held, since finding may run Python.
template <class T = PyObject>
class Kept {
 public:
  T* peek() const { return detail::atomic::load<detail::kAcquire>(value_); }

  T* keep(T* found) {
    T* first = nullptr;
    return detail::atomic::replace(value_, first, found) ? found : first;
  }

  template <class Find>
  T* get(Find find) {
    T* value = peek();
    return value ? value : keep(find());
  }

 private:
  T* value_ = nullptr;
};

// In these, the object must be of the class that the name says, and an index within its size.

inline Py_ssize_t tuple_size(PyObject* tuple) { return Py_SIZE(tuple); }

inline PyObject* tuple_item(PyObject* tuple, Py_ssize_t index) {
  return OPSMITH_FULL_OR(PyTuple_GET_ITEM, PyTuple_GetItem)(tuple, index);
}

// Each takes over the reference, for a place that is still empty.
inline void fill_tuple(PyObject* tuple, Py_ssize_t index, PyObject* item) {
  OPSMITH_FULL_OR(PyTuple_SET_ITEM, PyTuple_SetItem)(tuple, index, item);
}
inline void fill_list(PyObject* list, Py_ssize_t index, PyObject* item) {
  OPSMITH_FULL_OR(PyList_SET_ITEM, PyList_SetItem)(list, index, item);
}

inline double float_value(PyObject* number) {
  return OPSMITH_FULL_OR(PyFloat_AS_DOUBLE, PyFloat_AsDouble)(number);
}

// The limited API cannot tell, and says no.
inline bool is_interned([[maybe_unused]] PyObject* text) {
  return OPSMITH_FULL_OR(PyUnicode_CHECK_INTERNED(text), false);
}

inline bool has_float_method(PyTypeObject* type) {
  return OPSMITH_FULL_OR(type->tp_as_number && type->tp_as_number->nb_float,
                         PyType_GetSlot(type, Py_nb_float));
}

// A new reference, or null with no error set.
inline PyObject* find_in_dict(PyObject* dict, PyObject* key) {
#ifdef Py_GIL_DISABLED
  PyObject* found;
  if (PyDict_GetItemRef(dict, key, &found) < 0) PyErr_Clear();
  return found;
#else
  return Py_XNewRef(PyDict_GetItem(dict, key));
#endif
}

// Whether the dict has this very object under the key. It leaves no error set.
inline bool dict_holds(PyObject* dict, PyObject* key, PyObject* value) {
  // The reference is borrowed, but only its address is looked at.
  return PyDict_GetItemWithError(dict, key) == value;
}

// Spares threads that all use the object their contest for its count of references.
inline void share_among_threads([[maybe_unused]] PyObject* object) {
#if defined(Py_GIL_DISABLED) && PY_VERSION_HEX >= 0x030E0000
  PyUnstable_Object_EnableDeferredRefcount(object);
#endif
}

#ifdef Py_LIMITED_API
// As PyObject_Vectorcall, which is part of the limited API only from 3.12.
PyObject* vectorcall(PyObject* callable, PyObject* const* args, std::size_t count, PyObject* names);
#else
inline PyObject* vectorcall(PyObject* callable, PyObject* const* args, std::size_t count,
                            PyObject* names) {
  return PyObject_Vectorcall(callable, args, count, names);
}
#endif

// As CPython's own messages have it: a class that was made in C has its module in front.
std::string type_name(PyTypeObject* type);

}  // namespace opsmith::bind
