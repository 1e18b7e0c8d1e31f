#include "boxing.h"

#include <cstring>

namespace opsmith::device {
namespace {

using detail::Value;

OpsmithValue box_integer(std::int32_t kind, std::int64_t integer) {
  return {kind, {.integer = integer}};
}

struct Boxer {
  detail::Arena& arena;
  std::uint64_t* default_generator;
  void (*visit)(const Tensor&);

  // The codes are those of the generator's type table.
  OpsmithValue operator()(const Value& value, char code) const {
    if (value.tag == Value::Tag::None) {
      return code == 'g' && default_generator
                 ? OpsmithValue{OPSMITH_GENERATOR, {.generator = default_generator}}
                 : box_none();
    }
    if (value.tag == Value::Tag::List) {
      OpsmithValue* items = arena.reserve<OpsmithValue>(value.list.size);
      for (std::size_t i = 0; i < value.list.size; ++i)
        items[i] = (*this)(value.list.items[i], code);
      return box(std::span(items, value.list.size));
    }
    switch (code) {
      case 'T':
        if (visit) visit(*value.array.tensor);
        return box(*value.array.tensor);
      case 'f':
        return box(Scalar(value.real));
      case 's':
        return box(value.scalar);
      case 'x':
        return {OPSMITH_TEXT, {.text = {value.text.data(), value.text.size()}}};
      case 'g':
        return {OPSMITH_GENERATOR, {.generator = value.state()}};
      case 'd':
        return box_integer(OPSMITH_INTEGER, static_cast<int>(value.device.type) * 256 +
                                                static_cast<std::uint8_t>(value.device.index));
      default:
        return box_integer(OPSMITH_INTEGER, value.integer);
    }
  }
};

}  // namespace

OpsmithValue box(const Tensor& tensor) {
  const detail::TensorImpl& impl = detail::impl(tensor);
  const auto where = impl.is_number                      ? OPSMITH_NUMBER
                     : detail::place_of(tensor).is_cpu() ? OPSMITH_ON_CPU
                                                         : OPSMITH_ON_DEVICE;
  return {OPSMITH_TENSOR,
          {.tensor = {impl.data(), tensor.shape().data(), tensor.strides().data(),
                      static_cast<std::int32_t>(impl.ndim), static_cast<std::int16_t>(impl.dtype),
                      static_cast<std::int16_t>(where)}}};
}

OpsmithValue box(const Scalar& number) {
  if (number.is_complex() || number.is_floating_point()) {
    const auto [re, im] = number.to<detail::ComplexPair<double>>();
    return {number.is_complex() ? OPSMITH_COMPLEX : OPSMITH_REAL, {.parts = {re, im}}};
  }
  const DType dtype = number.dtype();
  return box_integer(dtype == DType::Bool     ? OPSMITH_TRUTH
                     : dtype == DType::UInt64 ? OPSMITH_UNSIGNED
                                              : OPSMITH_INTEGER,
                     number.to<std::int64_t>());
}

OpsmithValue box(std::span<const OpsmithValue> items) {
  return {OPSMITH_LIST, {.list = {items.data(), items.size()}}};
}

std::span<const OpsmithValue> box_call(detail::Frame& frame, std::uint64_t* default_generator,
                                       void (*visit)(const Tensor&)) {
  const detail::Operator& op = *frame.op;
  const Boxer boxer{frame.arena, default_generator, visit};
  const std::size_t slots = std::strlen(op.codes);
  OpsmithValue* values = frame.arena.reserve<OpsmithValue>(slots);
  std::size_t count = 0;
  for (std::size_t i = 0; i < slots; ++i) {
    // The caller's slot lies between the arguments and the results.
    if (op.codes[i] != '-')
      values[count++] = boxer(frame.slots[i + (i >= op.arguments)], op.codes[i]);
  }
  return {values, count};
}

}  // namespace opsmith::device
