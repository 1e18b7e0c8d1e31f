// The dtypes of a call that follows NumPy's conventions.
#pragma once

#include "operator.h"
#include "promotion.h"

namespace opsmith::rule {

// As `numpy.can_cast(from, to, "safe")`. Nothing else is cast to a dtype that NumPy lacks.
bool holds_safely(DType to, DType from);

// The one of `given`, if that is declared, and else the first declared dtype that holds them all.
std::optional<DType> common_declared(std::span<const DType> declared, detail::DTypeSet given);

// The dtype that a group computes in, where its rule gives this one.
DType declared_dtype(const detail::Frame& frame, int group, DType dtype);

inline DType default_dtype(const detail::Frame& frame) {
  return frame.follows_numpy ? DType::Float64 : default_dtype();
}

inline DType floating(const detail::Frame& frame, DType dtype) {
  return is_exact(dtype) ? default_dtype(frame) : dtype;
}

template <class... Operands>
DType promote_in(const detail::Frame& frame, const Operands&... operands) {
  Promotion promotion(default_dtype(frame));
  (promotion.add(operands), ...);
  return promotion.result();
}

}  // namespace opsmith::rule
