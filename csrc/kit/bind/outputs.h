#pragma once

#include "call.h"

namespace opsmith::bind {

// What a result with a `fill` starts as, converted to its dtype and then to a Python number.
Object fill_as_number(const detail::Description& description);

}  // namespace opsmith::bind
