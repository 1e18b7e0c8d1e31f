// `object`: anything, for a kernel in Python.
#pragma once

#include "../bind/call.h"

namespace opsmith::bind {

extern const Type object_type;

}  // namespace opsmith::bind
