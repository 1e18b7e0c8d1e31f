// Turns a call's values into those of the C table.
#pragma once

#include <vector>

#include "../bind/call.h"
#include "../include/opsmith/backend.h"

namespace opsmith::device {

// Each refers to its argument, which must outlive it.
OpsmithValue box(const Tensor& tensor);
OpsmithValue box(const Scalar& number);
OpsmithValue box(std::span<const OpsmithValue> items);
inline OpsmithValue box_none() { return {OPSMITH_NONE, {}}; }

// A generator that is None becomes `default_generator`, unless that is null. `visit` gets each
// tensor.
std::span<const OpsmithValue> box_call(bind::Call& call, const bind::Operator& op,
                                       std::uint64_t* default_generator,
                                       void (*visit)(const Tensor&));

}  // namespace opsmith::device
