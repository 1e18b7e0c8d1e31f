// The sum of the gradients that reach one output of a node.
#pragma once

#include "node.h"

namespace opsmith::autograd {

// What a formula gives as a `_backward.Change`: a gradient that is `start`, or zeros if that is
// null, but for a small part. Only that part is worked on, so a loop over a tensor's rows costs no
// more than the tensor once.
struct Change {
  // Empty unless the object is one.
  static std::optional<Change> from(PyObject* object);

  Object start;
  Object apply;       // It takes a tensor that it may write to, and returns the changed gradient.
  std::int64_t size;  // Of the part.
};

class Sum {
 public:
  void add(Object gradient);
  void add(Change change, const Output& output);

  // Null if nothing has come.
  Object take(const Output& output);

 private:
  void apply_changes(const Output& output);

  Object total_;
  // Changes to zeros wait, since a gradient may yet come that they can be added to.
  std::vector<Object> changes_;
  std::int64_t waiting_size_ = 0;
};

}  // namespace opsmith::autograd
