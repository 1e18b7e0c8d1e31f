// AVX2 and AVX-512, chosen by the processor at hand.
#pragma once

#include "../../kit/core/isa.h"
