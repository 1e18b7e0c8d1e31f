// Records a call of a function whose gradient is written in Python.
#pragma once

#include <span>

#include "node.h"

namespace opsmith::autograd {

using Objects = std::span<PyObject* const>;

// The inputs and outputs may be any objects. The saved ones are tensors or None.
struct CustomCall {
  Object class_name;  // As bytes.
  Object backward;    // It takes a tuple of gradients and one of saved tensors, and gives a tuple.
  Objects inputs, outputs, saved, dirty, non_differentiable;
};

// Gives a tuple of the outputs for the caller, in which some are new objects.
Object record_custom(CustomCall call);

}  // namespace opsmith::autograd
