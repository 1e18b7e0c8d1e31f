// What the converters of sequences share.
#pragma once

#include "../bind/call.h"

namespace opsmith::bind {

// Whether the object is a collections.abc.Sequence.
bool is_sequence(PyObject* object);

// Converts each item of a tuple, and gives the worst match.
Match convert_items(Parse& parse, const Type& element, PyObject* tuple, Value& value);

}  // namespace opsmith::bind
