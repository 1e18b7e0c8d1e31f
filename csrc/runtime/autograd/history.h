// What is known of each tensor object: where its gradient goes, and what it is a view of.
#pragma once

#include "kit/kinds/own.h"
#include "node.h"

namespace opsmith::autograd {

// A view refers to its base's history and not to its object, which may be swapped or freed.
struct History {
  static constexpr const char* kTypeName = "opsmith._C._History";
  static void count(int) {}
  void show(Visitor& visitor) const { visitor(edge.node.object()), visitor(base.object()); }

  Edge edge;
  Ref<History> base;             // It is never itself a view.
  std::optional<Tensor> memory;  // Set on a base.
  // A base counts the writes that were recorded. A view whose count lags has an outdated edge.
  std::uint64_t writes = 0;
  bool is_opaque = false;  // No formula leads from the base to this view.
};

// In all of these, `tensor` is an instance of the Tensor class.

// Null if the tensor has none.
inline Ref<History> find_history(PyObject* tensor) {
  return Ref<History>::borrow(reinterpret_cast<bind::TensorObject*>(tensor)->history);
}
Ref<History> history_of(PyObject* tensor);

Edge edge_of(PyObject* tensor);

// The edge to where the tensor's gradient is kept, even if it does not require grad.
Edge keeper_of(PyObject* tensor);

void set_requires_grad(PyObject* tensor, bool requires_grad);

// The history that a view of the tensor is to refer to.
struct Base {
  Ref<History> history;
  bool is_opaque;
};
Base base_of(PyObject* tensor);
void mark_as_view(PyObject* tensor, Base base, Edge edge);

// Whether a write to the tensor must be recorded, given that of the call's other inputs.
// Raises if it must, and cannot be.
bool must_record_write(PyObject* tensor, bool has_gradient_input);

// Makes `edge` the origin of what the tensor, and that part of its base, holds now.
void record_write(PyObject* tensor, const Edge& edge);

// Follows a call such as `t_()`, after which the tensor is another view of the memory that it saw
// `before`. `edge` leads to that call, if it was recorded. A kept gradient is rearranged alike.
void record_rebinding(PyObject* tensor, const Tensor& before, Edge edge);

}  // namespace opsmith::autograd
