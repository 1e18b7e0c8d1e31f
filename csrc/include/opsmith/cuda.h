// What a CUDA kernel needs beyond kernel.h: the current stream, guards, and checks.
#pragma once

#include "../../kit/device/cuda.h"
#include "device.h"
