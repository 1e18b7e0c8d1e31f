// `DLPack`
#pragma once

#include "../bind/tables.h"

namespace opsmith::bind {

// Borrows any object that has `__dlpack__`, with its kind's checks if it has a kind.
Tensor borrow_any(PyObject* object);

}  // namespace opsmith::bind
