// What generated bindings include. None of it is public.
#pragma once

#include "../../bind/call.h"
#include "../../bind/convert.h"
#include "../../core/rules.h"
