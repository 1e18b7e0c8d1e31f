#include "casting.h"

namespace opsmith::rule {

bool holds_safely(DType to, DType from) {
  using detail::Category, detail::category;
  if (to == from) return true;
  if (!detail::row_of(to).format || category(to) < category(from)) return false;
  if (from == DType::Bool) return true;
  const std::int64_t room = detail::part_size(to), size = detail::part_size(from);
  if (category(from) != Category::Integer)
    return from == DType::BFloat16 ? room > size : room >= size;
  // NumPy counts a float64 as holding any integer.
  if (category(to) != Category::Integer) return room > size || room == 8;
  return detail::is_unsigned(to) ? detail::is_unsigned(from) && room > size : room > size;
}

std::optional<DType> common_declared(std::span<const DType> declared, detail::DTypeSet given) {
  for (const DType dtype : declared) {
    if (given == detail::only(dtype)) return dtype;
  }
  for (const DType dtype : declared) {
    bool holds_all = true;
    for (int code = 0; code < detail::kDTypeCount; ++code)
      holds_all = holds_all && (!(given >> code & 1) || holds_safely(dtype, DType(code)));
    if (holds_all) return dtype;
  }
  return std::nullopt;
}

DType declared_dtype(const detail::Frame& frame, int group, DType dtype) {
  if (!frame.follows_numpy || frame.op->groups[group] & detail::only(dtype)) return dtype;
  return common_declared(frame.op->casts[group].dtypes, detail::only(dtype)).value_or(dtype);
}

}  // namespace opsmith::rule
