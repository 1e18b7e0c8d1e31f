// The Python object that holds an object of a declared class.
#pragma once

#include <memory>

#include "../bind/call.h"
#include "types.h"

namespace opsmith::bind {

struct KeptArrays;

struct Instance {
  PyObject header;
  void* object;  // Null until a constructor has returned. It never changes after that.
  std::shared_ptr<void> owner;
  KeptArrays* kept;  // Null if the object has kept none.
  PyObject* weak_references;
  bool is_taken;  // A constructor is giving it its object, or has.
};

inline Instance& instance_at(void* object) { return *static_cast<Instance*>(object); }

inline bool hold_instance(PyObject* object, Value& value) {
  value =
      Value::Declared{object, detail::atomic::load<detail::kAcquire>(instance_at(object).object)};
  return value.declared.data;
}

// The slots of such a class.
PyObject* new_instance(PyTypeObject* type, PyObject* = nullptr, PyObject* = nullptr);
void free_instance(PyObject* self);
int traverse_instance(PyObject* self, visitproc visit, void* arg);

}  // namespace opsmith::bind
