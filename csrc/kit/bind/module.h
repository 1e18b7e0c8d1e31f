// Builds a library's native module from its tables.
// It includes next to nothing, since every change to a docstring compiles a file that includes it.
#pragma once

#include <cstddef>

#ifdef _WIN32
#define OPSMITH_EXPORT __declspec(dllexport)
#else
#define OPSMITH_EXPORT [[gnu::visibility("default")]]
#endif

struct _object;

namespace opsmith::bind {

using PyObject = ::_object;
struct ArrayKind;
struct Function;
struct Writing;

template <class T>
struct Table {
  const T* begin() const { return items; }
  const T* end() const { return items + count; }
  const T& operator[](std::size_t index) const { return items[index]; }
  Table first(std::size_t some) const { return {items, some}; }

  const T* items;
  std::size_t count;
};

// Each runs the first overload that matches. The arguments are those of a METH_FASTCALL function.
using Dispatch = PyObject*(PyObject* self, PyObject* const* args, std::ptrdiff_t count,
                           PyObject* keywords, const Function& function);
Dispatch parse_and_call;
// For a library with its own Tensor, on which most calls need no full parse.
Dispatch try_shortcut;
// For a special method by whose TypeError Python tells that a protocol is not supported.
Dispatch call_protocol;

using Entry = PyObject* (*)(PyObject* self, PyObject* const* args, std::ptrdiff_t count,
                            PyObject* keywords);

template <Dispatch& Run, const Function& F>
PyObject* entry(PyObject* self, PyObject* const* args, std::ptrdiff_t count, PyObject* keywords) {
  return Run(self, args, count, keywords, F);
}

// For a member of a declared class, most of whose calls need no full parse either.
Dispatch call_member;
// For its `__iter__`, whose kernel returns a list.
Dispatch call_for_iterator;

struct Exported;

// A declared class.
struct Class {
  const char* module;
  const char* name;
  const char* doc;              // It starts with the constructor's text signature.
  const Function* constructor;  // Null if only operators make its objects.
  int (*initialise)(PyObject* self, PyObject* args, PyObject* keywords);
  PyObject* (*construct)(PyObject* type, PyObject* const* args, std::size_t count,
                         PyObject* keywords);
  bool keeps_arrays;

  // These are set on import.
  PyObject* type = nullptr;
  const Exported *get_state = nullptr, *set_state = nullptr;
};

int initialise(const Class& declared, PyObject* self, PyObject* args, PyObject* keywords);
PyObject* construct(const Class& declared, PyObject* const* args, std::size_t count,
                    PyObject* keywords);

template <Class& C>
int initialise_entry(PyObject* self, PyObject* args, PyObject* keywords) {
  return initialise(C, self, args, keywords);
}

template <Class& C>
PyObject* construct_entry(PyObject*, PyObject* const* args, std::size_t count, PyObject* keywords) {
  return construct(C, args, count, keywords);
}

// Each adds the library's declared types of one sort to the native module.
void define_classes(PyObject* module);
void define_structs(PyObject* module);

struct Exported {
  const char* module;  // Empty for the package itself.
  Class* owner;        // Null for a function, and for a member of Tensor.
  const char* name;
  const Function* function;
  const Function* setter;  // Null unless it is a property that can be assigned to.
  Entry entry, assign;     // Those of `function` and of `setter`.
  const char* doc;         // It starts with the text signature, unless it is a property's.
};

extern const Writing writing;

struct Library {
  const char* name;
  // It takes the first `taken` of these, and the very first is that of a call without arrays.
  // The others serve the types that read any array.
  Table<const ArrayKind*> kinds;
  std::size_t taken;
  const Writing* writing;  // Null if no operator writes.
  bool has_classes;        // Whether it uses those of the package's `_types` module.
  int dtypes;              // It knows so many of the first rows of the table.
  Table<Exported> exports;
  Table<Class*> classes = {};
  void (*define_classes)(PyObject* module) = nullptr;
  void (*define_structs)(PyObject* module) = nullptr;
  const char* digest;  // Of the declarations. The package refuses a module that has another.

  bool knows(int dtype) const { return dtype < dtypes; }
  Table<const ArrayKind*> taken_kinds() const { return kinds.first(taken); }
};

// Generated code defines it.
extern const Library this_library;
inline const Library& library() { return this_library; }

// A static instance has its function called with the module, once that is otherwise complete.
struct HandWritten {
  explicit HandWritten(void (*function)(PyObject* module));

  void (*define)(PyObject* module);
  const HandWritten* next;
};

// A file as it was when the module was compiled.
struct Source {
  const char* path;
  long long nanoseconds;
  unsigned long checksum;
};

// Null unless the module stays beside its sources. One without a path ends them.
extern const Source* built_from;

// The body of PyInit__C.
PyObject* module_definition();

}  // namespace opsmith::bind
