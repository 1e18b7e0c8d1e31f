// Builds a library's native module from its tables.
#pragma once

#include <cstddef>
#include <span>

#include "tables.h"

struct _typeobject;

namespace opsmith::bind {

enum class Arrays : std::uint8_t { Own = 1, NumPy = 2, Torch = 4, Opsmith = 8 };

using Entry = PyObject* (*)(PyObject* self, PyObject* const* args, std::ptrdiff_t count,
                            PyObject* keywords);

template <const Function& F>
PyObject* entry(PyObject* self, PyObject* const* args, std::ptrdiff_t count, PyObject* keywords) {
  return dispatch(self, args, count, keywords, F);
}

struct Exported {
  const char* module;  // Empty for the package itself, and for a member of Tensor.
  const char* name;
  const Function* function;
  const Function* setter;  // Null unless it is a property that can be assigned to.
  Entry entry;
  const char* doc;  // It starts with the text signature, unless it is a property's.
};

struct Library {
  const char* name;
  unsigned arrays;
  std::span<const Exported> exports;
  const char* digest;  // Of the declarations. The package refuses a module that has another.

  bool has(Arrays kind) const { return arrays & static_cast<unsigned>(kind); }
};

// Generated code defines it.
extern const Library this_library;
inline const Library& library() { return this_library; }

// What the module keeps of the package's `_types` module.
struct Classes {
  ::_typeobject *size, *device, *generator;
  PyObject *dtypes, *layouts, *memory_formats;  // Tuples, in the order of the C++ enumerations.
  PyObject *device_to_native, *device_from_native;
  PyObject* unsupported;  // The class of an error that is both a TypeError and a ValueError.
  PyObject* no_derivative;
};

inline Classes& classes() {
  static Classes found;
  return found;
}

class Object;

Object number_object(const Scalar& value);
Object device_object(Device value);

// A name in one of the package's modules.
Object package_attribute(const char* module, const char* name);

// A static instance has its function called with the module, once that is otherwise complete.
struct Extension {
  explicit Extension(void (*function)(PyObject* module));

  void (*define)(PyObject* module);
  const Extension* next;
};

// The body of PyInit__C.
PyObject* create_module();

}  // namespace opsmith::bind
