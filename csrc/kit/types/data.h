// Reads numbers, arrays and nested sequences of them, for the types `Data` and `Index`.
#pragma once

#include "../bind/call.h"

namespace opsmith::bind {

// With `only_positions`, the items can be only ints, bools, own tensors and ndarrays.
Match read_data(Parse& parse, PyObject* object, bool only_positions, Data& data);

}  // namespace opsmith::bind
