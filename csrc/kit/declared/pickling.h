// Pickling and copying, by a class's `__getstate__` and `__setstate__`.
#pragma once

#include "../bind/python.h"

namespace opsmith::bind {

// The methods that every declared class has. An empty one ends them.
extern PyMethodDef pickling_methods[];

}  // namespace opsmith::bind
