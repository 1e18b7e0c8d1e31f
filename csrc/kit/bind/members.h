// The members of a class: Tensor, or a declared one.
#pragma once

#include "python.h"
#include "tables.h"

namespace opsmith::bind {

// Setting a special method on the class also fills the slot that Python's operators use.
void add_member(PyObject* type, const Exported& item);

}  // namespace opsmith::bind
