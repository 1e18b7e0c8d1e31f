// Records the calls of declared operators, from their formulas alone.
#pragma once

#include "kit/bind/tables.h"

namespace opsmith::autograd {

// Those of the operators whose calls `record` may need to see.
inline constexpr unsigned kRecordedFlags =
    bind::kMakesLeaves | bind::kMakesViews | bind::kTakesGradients;

// Has `run` make the call, and gives its result.
bind::PyObject* record(bind::Call& call, bind::PyObject* (*run)(bind::Call&));

// Raises if a gradient would be lost through a buffer of the tensor.
void check_exportable(bind::PyObject* tensor);

}  // namespace opsmith::autograd
