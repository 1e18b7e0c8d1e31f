// The kinds of array that a library can work on. Each is defined in a file of `kinds`.
#pragma once

#include <string>

#include "../core/parallel.h"
#include "call.h"
#include "package.h"

namespace opsmith::bind {

// A Python array, and a tensor over its memory. An own tensor has no object until it is returned.
struct Array {
  Object object;
  Tensor tensor;
};

// What a call does with its arrays. The default is safe for any call.
struct Use {
  bool makes_arrays = true;  // Otherwise no gradient can be lost in it.
  bool may_keep = true;      // Otherwise no tensor outlives it.
  bool has_derivatives = false;
  bool may_copy = false;    // An array that is only read, and that a kernel would misread.
  bool writes = false;      // To this array.
  bool is_first = true;     // Otherwise what holds for the whole call has been checked.
  bool is_cleared = false;  // The kind's `divert` has found nothing in the way.
  const char *function = nullptr, *argument = nullptr;  // Null unless it is an argument.
};

inline Use use_of(const Binding& binding) {
  return {(binding.flags & kMakesArrays) != 0, !(binding.flags & kSeesOnlyViews),
          (binding.flags & kHasDerivatives) != 0, (binding.flags & kFollowsNumPy) != 0};
}

// None of these imports the kind's package on account of an argument.
struct ArrayKind {
  const char* name;
  bool (*holds)(PyObject* object);
  // The object's memory, without a copy. Raises if a kernel would misread it.
  Tensor (*borrow)(PyObject* object, const Use& use);
  // A new contiguous array. The own kind needs none.
  Array (*allocate)(Ints shape, DType dtype, Device device, const Use& use) = nullptr;
  // A tensor that a kernel returned, which may be a view of the argument `base`.
  Object (*wrap)(Tensor&& tensor, PyObject* base, const Tensor* base_tensor);
  // The rest may be left out.
  void (*mark_written)(PyObject* object) = nullptr;
  // The stream on which the kind's own operators would run now.
  void* (*current_stream)(Device device) = nullptr;
  // Sees a call that has matched, before its arrays are borrowed. It gives the result, or null.
  PyObject* (*divert)(Call& call, Arguments arguments) = nullptr;
  // The same for a call of a function that no overload takes.
  PyObject* (*rescue)(const Function& function, Arguments arguments) = nullptr;
  // Those on which the kind's own operators run, or null.
  const detail::LentThreads* (*threads)() = nullptr;
  // Adds what the kind needs to the native module, if the library takes the kind.
  void (*define)(PyObject* module) = nullptr;
  bool is_own = false;          // Its objects are `TensorObject`s.
  bool holds_ndarrays = false;  // The kernel will be given those, by a call from Python.
  bool has_gradients = false;   // Its arrays have `requires_grad_`.
};

// Calls `function` with each value in an argument that is an array of the call's kind.
template <class Function>
void for_each_array(Value& value, const Function& function) {
  if (value.tag == Value::Tag::List) {
    for (std::size_t i = 0; i < value.list.size; ++i)
      for_each_array(const_cast<Value&>(value.list.items[i]), function);
  } else if (value.tag == Value::Tag::Array) {
    function(value);
  }
}

// The object's kind, if the library takes it.
const ArrayKind* kind_of(PyObject* object);

// The same among all the kinds that the library has been compiled with.
const ArrayKind* any_kind_of(PyObject* object);

// Whether it is an array of any package at all.
bool looks_like_array(PyObject* object);

}  // namespace opsmith::bind
