#pragma once

#include "../../core/parallel.h"

namespace opsmith::bind {

// The threads of torch's own operators. Null before torch 2.10, whose C interface lacks them.
const detail::LentThreads* torch_threads();

}  // namespace opsmith::bind
