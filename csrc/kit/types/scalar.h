// `Scalar`: any number of Python or NumPy.
#pragma once

#include "../bind/call.h"

namespace opsmith::bind {

Match convert_number(Parse& parse, PyObject* object, Scalar& number);
Object number_object(const Scalar& value);

}  // namespace opsmith::bind
