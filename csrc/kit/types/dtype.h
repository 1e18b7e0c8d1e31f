// `ScalarType`
#pragma once

#include "../bind/tables.h"

namespace opsmith::bind {

// A borrowed reference.
PyObject* dtype_object(DType dtype);

}  // namespace opsmith::bind
