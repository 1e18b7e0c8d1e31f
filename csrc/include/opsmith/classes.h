// What the kernels of declared classes need. The generated "kernels.h" includes it if there is any.
#pragma once

#include <memory>

#include "../../kit/core/lend.h"
