// Whether elements share memory. Where the search for an answer grows too long, these say yes.
#pragma once

#include "tensor.h"

namespace opsmith::detail {

bool may_overlap(const Tensor& a, const Tensor& b);
bool may_overlap_itself(const Tensor& tensor);

// Whether each element of `a` is the element of `b` that has the same index.
bool is_same_view(const Tensor& a, const Tensor& b);

}  // namespace opsmith::detail
