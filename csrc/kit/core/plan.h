// What else a result needs, besides a shape and a dtype.
#pragma once

#include <optional>

#include "scalar.h"
#include "shape.h"

namespace opsmith::rule {

// It stands in a described shape for each dynamic size.
inline constexpr std::int64_t kDynamic = INT64_MIN;

struct Dynamic {
  std::int64_t size;  // kDynamic unless the arguments settle it.
  std::int64_t most = INT64_MAX;
};

}  // namespace opsmith::rule

namespace opsmith::detail {

struct OutputPlan {
  std::optional<Scalar> fill;
  Ints pattern;  // The shape, with kDynamic for every dynamic size, also for one that is settled.
  std::span<const rule::Dynamic> dynamic;
  bool is_open = false;  // Not all of those are settled.
};

}  // namespace opsmith::detail
