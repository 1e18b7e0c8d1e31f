// What a CUDA kernel needs beyond kernel.h: the current stream, views by value, guards, and checks.
#pragma once

#include "../../kit/device/cuda.h"
#include "../../kit/device/device_view.h"
#include "device.h"
