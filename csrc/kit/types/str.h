// `str`
#pragma once

#include "../bind/call.h"

namespace opsmith::bind {

extern const Type str_type;

// Turns the ValueError that is set into a match.
Match bad_value(Parse& parse, const char* complaint);

}  // namespace opsmith::bind
