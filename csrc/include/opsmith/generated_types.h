// What generated bindings include for declared types. None of it is public.
#pragma once

#include "../../kit/declared/types.h"
