// All that a kernel needs. A library's generated "kernels.h" includes it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "../../core/error.h"
#include "../../core/exchange.h"
#include "../../core/generator.h"
#include "../../core/loops.h"
#include "../../core/parallel.h"
#include "../../core/tensor.h"
#include "../../core/view.h"

// Compiles a kernel template for each of its declared dtypes. Write it after the definition,
// inside the library's namespace.
#define OPSMITH_INSTANTIATE(kernel) OPSMITH_INSTANCES_OF_##kernel static_assert(true)
