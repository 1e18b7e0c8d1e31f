#include "unboxing.h"

namespace opsmith::device {
namespace {

using detail::Operator;
using detail::Value;

Scalar unbox_number(const OpsmithValue& value) {
  switch (value.kind) {
    case OPSMITH_REAL:
      return value.as.parts[0];
    case OPSMITH_COMPLEX:
      return detail::ComplexPair<double>{value.as.parts[0], value.as.parts[1]};
    case OPSMITH_UNSIGNED:
      return static_cast<std::uint64_t>(value.as.integer);
    case OPSMITH_TRUTH:
      return value.as.integer != 0;
    default:
      return value.as.integer;
  }
}

Tensor unbox_tensor(const OpsmithTensor& boxed, Device device) {
  const auto dtype = static_cast<DType>(boxed.dtype);
  if (boxed.where == OPSMITH_NUMBER) {
    Scalar number;
    detail::load(dtype, static_cast<const char*>(boxed.data), 0, 1, &number);
    return detail::number(number);
  }
  auto* storage = new detail::Storage;
  if (boxed.where == OPSMITH_ON_DEVICE) storage->place = {device};
  return adopt(storage, boxed.data, Ints(boxed.shape, boxed.ndim), boxed.strides, dtype);
}

// The inverse of the `Boxer` in boxing.cpp.
Value unbox(const OpsmithValue& value, char code, Device device, detail::Arena& arena) {
  if (value.kind == OPSMITH_NONE) return nullptr;
  if (value.kind == OPSMITH_LIST) {
    Value* items = arena.reserve<Value>(value.as.list.count);
    for (std::size_t i = 0; i < value.as.list.count; ++i)
      items[i] = unbox(value.as.list.items[i], code, device, arena);
    return {items, value.as.list.count};
  }
  switch (code) {
    case 'T':
      return arena.keep(unbox_tensor(value.as.tensor, device));
    case 'f':
      return value.as.parts[0];
    case 's':
      return unbox_number(value);
    case 'x':
      return std::string_view(value.as.text.bytes, value.as.text.count);
    case 'g':
      return Value::pointing_to(value.as.generator);
    case 'd':
      return Device{static_cast<DeviceType>(value.as.integer / 256),
                    static_cast<std::int8_t>(value.as.integer % 256)};
    default:
      return std::int64_t{value.as.integer};
  }
}

}  // namespace

void run_cuda_kernel(const OpsmithCall& call, std::span<const Operator> others) {
  const Operator& op = cuda_operator(call.name, others);
  const Device device{DeviceType::CUDA, static_cast<std::int8_t>(call.device)};
  detail::Frame frame(op);
  // `run` only reads them.
  frame.dtypes = const_cast<std::int8_t*>(call.dtypes);
  const OpsmithValue* next = call.values;
  for (int i = 0; op.codes[i]; ++i) {
    if (op.codes[i] != '-')
      frame.slots[i + (i >= op.arguments)] = unbox(*next++, op.codes[i], device, frame.arena);
  }
  op.run(frame);
}

}  // namespace opsmith::device
