// C++ values that live in Python objects, so that Python's collector sees the cycles through them.
#pragma once

#include <new>
#include <utility>

#include "kit/bind/python.h"

namespace opsmith::autograd {

using bind::Object;

// Shows the collector each object that a value holds.
struct Visitor {
  void operator()(PyObject* object) {
    if (object && !status) status = visit(object, argument);
  }

  visitproc visit;
  void* argument;
  int status = 0;
};

// A shared, nullable reference to a T, which has `kTypeName`, `count(change)` and `show(Visitor&)`.
template <class T>
class Ref {
 public:
  Ref() = default;
  Ref(const Ref& other) : object_(Py_XNewRef(other.object_)) {}
  Ref(Ref&& other) noexcept : object_(other.release()) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() { Py_XDECREF(object_); }

  // It may start a collection, and so run any Python code.
  static Ref make() {
    Box* box = PyObject_GC_New(Box, type());
    if (!box) throw bind::PythonError();
    ::new (&box->value) T();
    T::count(1);
    PyObject_GC_Track(box);
    Ref ref;
    ref.object_ = &box->header;
    return ref;
  }

  static bool holds(PyObject* object) { return Py_IS_TYPE(object, type()); }

  // The object must be null or hold a T.
  static Ref borrow(PyObject* object) {
    Ref ref;
    ref.object_ = Py_XNewRef(object);
    return ref;
  }

  T* get() const { return object_ ? &value_of(object_) : nullptr; }
  T* operator->() const { return &value_of(object_); }
  T& operator*() const { return value_of(object_); }
  explicit operator bool() const { return object_ != nullptr; }
  PyObject* object() const { return object_; }
  PyObject* release() { return std::exchange(object_, nullptr); }

 private:
  struct Box {
    PyObject header;
    Box* next_to_destroy;
    T value;
  };

  static T& value_of(PyObject* object) { return reinterpret_cast<Box*>(object)->value; }

  static PyTypeObject* type() {
    static PyTypeObject* made = nullptr;
    if (made) return made;
    PyType_Slot slots[] = {{Py_tp_dealloc, reinterpret_cast<void*>(destroy)},
                           {Py_tp_traverse, reinterpret_cast<void*>(traverse)},
                           {Py_tp_clear, reinterpret_cast<void*>(clear)},
                           {}};
    PyType_Spec spec{T::kTypeName, sizeof(Box), 0,
                     Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_DISALLOW_INSTANTIATION |
                         Py_TPFLAGS_IMMUTABLETYPE,
                     slots};
    return made = reinterpret_cast<PyTypeObject*>(Object(PyType_FromSpec(&spec)).release());
  }

  // One that dies while another is being destroyed waits its turn, so a long chain needs little
  // stack. Python's trashcan would not do: in 3.13 it lets ten thousand levels nest.
  static void destroy(PyObject* self) {
    static thread_local Box* waiting = nullptr;
    static thread_local bool is_busy = false;
    PyObject_GC_UnTrack(self);
    Box* box = reinterpret_cast<Box*>(self);
    box->next_to_destroy = std::exchange(waiting, box);
    if (std::exchange(is_busy, true)) return;
    while ((box = waiting)) {
      waiting = box->next_to_destroy;
      box->value.~T();
      T::count(-1);
      PyObject_GC_Del(box);
      Py_DECREF(type());
    }
    is_busy = false;
  }

  static int traverse(PyObject* self, visitproc visit, void* argument) {
    Visitor visitor{visit, argument};
    visitor(reinterpret_cast<PyObject*>(Py_TYPE(self)));
    value_of(self).show(visitor);
    return visitor.status;
  }

  static int clear(PyObject* self) {
    const T old = std::exchange(value_of(self), T());
    return 0;
  }

  PyObject* object_ = nullptr;
};

}  // namespace opsmith::autograd
