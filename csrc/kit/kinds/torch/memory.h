// The memory of a torch tensor, through DLPack's C exchange table where torch has one.
#pragma once

#include "../../bind/tables.h"

namespace opsmith::bind {

// Raises unless the tensor lies in memory of its own.
// `is_hidden` says that no Python code can reach the tensor while its memory is in use.
Tensor memory_of_torch_tensor(PyObject* object, bool is_hidden = false);

}  // namespace opsmith::bind
