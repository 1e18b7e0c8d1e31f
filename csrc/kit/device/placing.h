// Decides on which device a call runs.
#pragma once

#include "../bind/call.h"

namespace opsmith::device {

// Whether the array says where the call is. One element on the CPU may stand for a number anywhere.
bool decides_device(const bind::HeldArray& held);

// The device of the call's arrays, or the CPU if it has none. Raises if they differ.
Device common_device(const bind::Call& call);

}  // namespace opsmith::device
