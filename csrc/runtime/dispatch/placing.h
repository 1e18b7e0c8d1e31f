// Where a call runs, among the back ends' devices and as a fake.
#pragma once

#include "kit/bind/call.h"

namespace opsmith::dispatch {

// These two are as `bind::Extension` describes them.
void place(bind::Call& call);
void place_on(bind::Call& call, Device device);

}  // namespace opsmith::dispatch
