// Streams, events and guards, for code that does not depend on any one back end.
#pragma once

#include "../../kit/device/event.h"
#include "../../kit/device/guards.h"
