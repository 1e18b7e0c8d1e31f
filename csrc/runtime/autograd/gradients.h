// What is done to a gradient on its way: it is fitted to its tensor, shown to hooks, and kept.
#pragma once

#include "node.h"

namespace opsmith::autograd {

// Sums over what was broadcast, and converts. `from` is the node that gave the gradient.
Object conform(Object gradient, const Output& output, const Node& from);

// Raises unless it is a tensor with the output's shape, dtype and device. `what` names it.
void check_is_like(PyObject* gradient, const Output& output, const char* what);

Object zeros_for(const Output& output);

// The gradient itself if nothing else can see its memory, and else a copy.
Object writable(Object gradient);

Object run_hooks(Object gradient, const Output& output);

// Adds it to the gradient that the output keeps.
void keep(Object gradient, Output& output);

}  // namespace opsmith::autograd
