// Elementary functions of Vec<float> and Vec<double>, in `maths` within the namespace of each
// instruction set. Each is within 2 ULP, but sigmoid within 3.1, and treats special values as libm
// does. A lane's result depends on that lane alone, but may differ between instruction sets.
//
// tools/fit_polynomials.py prints the arrays of constants.
#pragma once

#include <cmath>
#include <numbers>

#include "vec.h"

#define OPSMITH_ISA_SOURCE "vector/maths_basics.inc"
#include "each_isa.h"

#define OPSMITH_ISA_SOURCE "vector/maths_exp.inc"
#include "each_isa.h"

#define OPSMITH_ISA_SOURCE "vector/maths_log.inc"
#include "each_isa.h"

#define OPSMITH_ISA_SOURCE "vector/maths_trig.inc"
#include "each_isa.h"

#define OPSMITH_ISA_SOURCE "vector/maths_sigmoids.inc"
#include "each_isa.h"
