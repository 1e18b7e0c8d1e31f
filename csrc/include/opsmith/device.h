// Streams, events and guards, for code that does not depend on any one back end.
#pragma once

#include "../../device/event.h"
#include "../../device/guards.h"
