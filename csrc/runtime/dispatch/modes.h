// The modes of one thread.
#pragma once

#include "kit/core/tensor.h"

namespace opsmith::dispatch {

bool is_faking();
// Gives the earlier setting. The caller holds the GIL.
bool set_faking(bool fakes);

// Where a new tensor for this device goes, under the mode. One made from a fake tensor is fake.
detail::Place place_for(Device device, bool is_from_fake = false);

}  // namespace opsmith::dispatch
