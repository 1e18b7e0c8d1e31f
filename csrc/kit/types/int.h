// `int`
#pragma once

#include "../bind/tables.h"

namespace opsmith::bind {

extern const Type int_type;

}  // namespace opsmith::bind
