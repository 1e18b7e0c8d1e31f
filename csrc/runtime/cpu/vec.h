// Vec<T>, in the namespace of each instruction set.
#pragma once

#define OPSMITH_ISA_SOURCE "vector/vec.inc"
#include "each_isa.h"
