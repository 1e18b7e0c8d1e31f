// The kinds of array that a library can work on.
#pragma once

#include <string>

#include "../core/tensor.h"
#include "module.h"
#include "python.h"
#include "tensor_type.h"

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
  bool writes = false;   // To this array.
  bool is_first = true;  // Otherwise what holds for the whole call has been checked.
};

// None of these imports the kind's package on account of an argument.
class ArrayKind {
 public:
  const char* name;
  Arrays flag;
  bool (*holds)(PyObject* object);
  // The object's memory, without a copy. Raises if a kernel would misread it.
  Tensor (*borrow)(PyObject* object, Use use);
  Array (*allocate)(Ints shape, DType dtype, Device device, Use use);
  // A tensor that a kernel returned, which may be a view of the argument `base`.
  Object (*wrap)(const Tensor& tensor, PyObject* base, const Tensor* base_tensor);
  void (*mark_written)(PyObject* object) = [](PyObject*) {};
  // The stream on which the kind's own operators would run now.
  void* (*current_stream)(Device device) = nullptr;
};

extern const ArrayKind own_kind, numpy_kind, torch_kind, opsmith_kind;

inline Use use_of(const Operator& op) {
  return {(op.flags & kMakesArrays) != 0, !(op.flags & kSeesOnlyViews),
          (op.flags & kHasDerivatives) != 0};
}

// Throws if the borrowed array requires grad, while its package's `is_grad_enabled` says yes.
void check_needs_no_gradient(PyObject* object, PyObject* is_grad_enabled, Use use);

// The object's kind, whether or not the library takes it. Null if it has none.
const ArrayKind* any_kind_of(PyObject* object);

// The object's kind, if the library takes it.
inline const ArrayKind* kind_of(PyObject* object) {
  const ArrayKind* kind = Py_IS_TYPE(object, tensor_class()) ? &own_kind : any_kind_of(object);
  return kind && library().has(kind->flag) ? kind : nullptr;
}

// The kind of the results of a call that has no array.
const ArrayKind& default_kind();

// Says, for the end of a message, which classes `Tensor` stands for. A member takes only the
// library's own, which goes without saying unless an array of the kind `given` was refused.
std::string kinds_remark(bool is_member, const ArrayKind* given);

// Borrows any object that has `__dlpack__`, with its kind's checks if it has a kind.
Tensor borrow_any(PyObject* object);

// Borrows an ndarray, or gives a read-only copy of one that a kernel would misread.
Tensor read_ndarray(PyObject* object, bool* is_copy = nullptr);

Object to_numpy(const Tensor& tensor);

}  // namespace opsmith::bind
