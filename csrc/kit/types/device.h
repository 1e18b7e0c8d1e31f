// `Device`
#pragma once

#include "../bind/python.h"

namespace opsmith::bind {

Object device_object(Device device);

}  // namespace opsmith::bind
