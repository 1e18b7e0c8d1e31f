#include "unboxed.h"

#include <bit>
#include <unordered_map>

namespace opsmith::device {

std::size_t Unboxed::instance(std::initializer_list<unsigned> masks) const {
  std::size_t instance = 0;
  const std::int8_t* dtype = call_.dtypes;
  for (const unsigned mask : masks) {
    instance = instance * std::popcount(mask) +
               (*dtype < 0 ? 0 : std::popcount(mask & ((1u << *dtype) - 1)));
    ++dtype;
  }
  return instance;
}

Device Unboxed::read(const Value& value, Device*) {
  return {static_cast<DeviceType>(value.as.integer / 256),
          static_cast<std::int8_t>(value.as.integer % 256)};
}

Scalar Unboxed::read(const Value& value, Scalar*) {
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

const Tensor& Unboxed::read(const Value& value, Tensor*) {
  const OpsmithTensor& boxed = value.as.tensor;
  const auto dtype = static_cast<DType>(boxed.dtype);
  if (boxed.where == OPSMITH_NUMBER) {
    Scalar number;
    detail::load(dtype, static_cast<const char*>(boxed.data), 0, 1, &number);
    return *arena_.keep(detail::number(number));
  }
  auto* storage = new detail::Storage;
  if (boxed.where == OPSMITH_ON_DEVICE) storage->place = {device_};
  return *arena_.keep(
      adopt(storage, boxed.data, Ints(boxed.shape, boxed.ndim), boxed.strides, dtype));
}

void run_cuda_kernel(const OpsmithCall& call, std::span<const NamedKernel> others) {
  // It is never destroyed, since a daemon thread may be using it at exit.
  static const auto& by_name = *[others] {
    auto* kernels = new std::unordered_map<std::string_view, void (*)(Unboxed&)>;
    for (const std::span<const NamedKernel> table : {cuda_kernels, others}) {
      for (const NamedKernel& kernel : table) kernels->emplace(kernel.name, kernel.run);
    }
    return kernels;
  }();
  const auto found = by_name.find(call.name);
  if (found == by_name.end()) OPSMITH_RAISE(NotImplemented, call.name, " has no kernel for cuda");
  Unboxed unboxed(call, DeviceType::CUDA);
  found->second(unboxed);
}

}  // namespace opsmith::device
