// Keeps sparse tensors from the kernels for dense ones.
#pragma once

#include "kit/bind/tables.h"

namespace opsmith::sparse {

// Calls are asked about these from when the first sparse tensor is made.
inline constexpr unsigned kSparseFlags = bind::kRefusesSparse | bind::kHasSparseKernel;

// Whether the call goes to a sparse kernel. Raises if it has a sparse tensor that none can take.
bool holds_sparse(const bind::Call& call);

bind::PyObject* execute(bind::Call& call);

}  // namespace opsmith::sparse
