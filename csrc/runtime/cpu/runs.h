// Sums and extremes of contiguous elements, in the namespace of each instruction set.
#pragma once

#include "maths/reducers.h"
#include "vec.h"

#define OPSMITH_ISA_SOURCE "vector/runs.inc"
#include "each_isa.h"
