// The library's own Tensor class.
#pragma once

#include "../bind/arrays.h"
#include "../bind/tensor_object.h"

namespace opsmith::bind {

extern const ArrayKind own_kind;

// By value: allocating may run a finalizer, which may swap the caller's tensor away.
Object wrap_tensor(Tensor tensor, PyTypeObject* type = tensor_class);

}  // namespace opsmith::bind
