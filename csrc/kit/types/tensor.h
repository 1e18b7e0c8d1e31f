// `Tensor`: an array of a kind that the library takes.
#pragma once

#include "../bind/call.h"

namespace opsmith::bind {

Match convert_tensor(Parse& parse, const Type& type, PyObject* object, Value& value);
PyObject* tensor_to_python(Call& call, const Type& type, const Value& value);

}  // namespace opsmith::bind
