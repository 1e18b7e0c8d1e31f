// What the generated table of CUDA kernels includes. None of it is public.
#pragma once

#include "../../kit/device/operators.h"
