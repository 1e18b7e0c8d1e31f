// All that a kernel needs. A library's generated "kernels.h" includes it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "../../kit/core/batches.h"
#include "../../kit/core/error.h"
#include "../../kit/core/exchange.h"
#include "../../kit/core/generator.h"
#include "../../kit/core/loops.h"
#include "../../kit/core/output.h"
#include "../../kit/core/parallel.h"
#include "../../kit/core/scratch.h"
#include "../../kit/core/tensor.h"
#include "../../kit/core/view.h"

// Compiles a kernel template for each of its declared dtypes. Write it after the definition,
// inside the library's namespace.
#define OPSMITH_INSTANTIATE(kernel) OPSMITH_INSTANCES_OF_##kernel static_assert(true)
