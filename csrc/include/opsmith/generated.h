// What generated bindings include. None of it is public.
#pragma once

#include "../../kit/types/containers.h"
#include "generated_operators.h"
