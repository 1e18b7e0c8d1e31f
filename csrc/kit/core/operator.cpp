#include "operator.h"

namespace opsmith::detail {
namespace {

// std::popcount is a library call on baseline x86-64, and these sets are small.
std::size_t count_of(DTypeSet dtypes) {
  std::size_t count = 0;
  for (; dtypes; dtypes &= dtypes - 1) ++count;
  return count;
}

[[noreturn, gnu::cold]] void refuse_dtype(DType dtype, DTypeSet allowed) {
  std::string names;
  for (int code = 0; code < kDTypeCount; ++code) {
    if (allowed & only(DType(code))) names += join({names.empty() ? "" : ", ", DType(code)});
  }
  OPSMITH_RAISE(Value, "the dtype ", dtype, " is not among the operator's: ", names);
}

}  // namespace

void Frame::check_dtypes(std::span<const Member> members) {
  dtypes = arena.reserve<std::int8_t>(op->groups.size());
  for (std::size_t group = 0; group < op->groups.size(); ++group) {
    dtypes[group] = -1;
    keep_as_loop();
  }
  for (const auto [slot, group] : members) {
    try {
      check_dtype(group, slots[slot]);
    } catch (const Error& error) {
      throw ArgumentError(error, slot);
    }
  }
}

void Frame::check_dtype(int group, const Value& value) {
  if (value.tag == Value::Tag::List) {
    for (std::size_t i = 0; i < value.list.size; ++i) check_dtype(group, value.list.items[i]);
  } else if (value.tag != Value::Tag::None) {
    use_dtype(group, value.array.tensor->dtype());
  }
}

void Frame::use_dtype(int group, DType dtype) {
  if (!(op->groups[group] & only(dtype))) refuse_dtype(dtype, op->groups[group]);
  std::int8_t& settled = dtypes[group];
  OPSMITH_CHECK(settled < 0 || DType(settled) == dtype, "the dtype ", dtype, " differs from ",
                DType(settled), ", which an earlier argument has; convert one of them");
  settled = static_cast<std::int8_t>(dtype);
}

Ints Frame::keep(Ints sizes) {
  std::int64_t* kept = arena.reserve<std::int64_t>(sizes.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    kept[i] = sizes[i];
    keep_as_loop();
  }
  return {kept, sizes.size()};
}

Description& Frame::describe(int result, Ints shape, DType dtype, bool may_cast) {
  auto* description = arena.keep(Description{result, dtype, may_cast, shape, {}, nullptr});
  *std::exchange(last_description_, &description->next) = description;
  return *description;
}

Description& Frame::describe(int result, const Shape& shape, DType dtype, bool may_cast) {
  return describe(result, keep(shape), dtype, may_cast);
}

Description& Frame::describe(int result, const Shape& shape, DType dtype, bool may_cast,
                             const Shape& strides) {
  Description& description = describe(result, shape, dtype, may_cast);
  description.strides = keep(strides);
  return description;
}

std::size_t Frame::instance() const {
  std::size_t instance = 0;
  for (std::size_t group = 0; group < op->groups.size(); ++group) {
    // A group whose arrays are all absent runs with the first of its dtypes.
    const DTypeSet allowed = op->groups[group];
    const DTypeSet earlier = dtypes[group] < 0 ? 0 : allowed & (only(dtype(group)) - 1);
    instance = (instance ? instance * count_of(allowed) : 0) + count_of(earlier);
  }
  return instance;
}

void Frame::give(int result, Tensor&& tensor) {
  slots[op->result_slot(result)] = arena.keep(std::move(tensor));
}

}  // namespace opsmith::detail
