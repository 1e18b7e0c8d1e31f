// Turns a call's values into those of the C table.
#pragma once

#include "../../include/opsmith/backend.h"
#include "../core/operator.h"

namespace opsmith::device {

// Each refers to its argument, which must outlive it.
OpsmithValue box(const Tensor& tensor);
OpsmithValue box(const Scalar& number);
OpsmithValue box(std::span<const OpsmithValue> items);
inline OpsmithValue box_none() { return {OPSMITH_NONE, {}}; }

// A generator that is None becomes `default_generator`, unless that is null. `visit` gets each
// tensor.
std::span<const OpsmithValue> box_call(detail::Frame& frame, std::uint64_t* default_generator,
                                       void (*visit)(const Tensor&));

}  // namespace opsmith::device
