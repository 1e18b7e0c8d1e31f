#include "mapping.h"

#include "maths/temporaries.h"

namespace opsmith::cuda {

Mapping::Mapping(std::span<const detail::Operand> operands, bool has_floats)
    : target_(operands[0]), operands_(operands.begin(), operands.end()), walk_(operands_) {
  for (detail::Operand& operand : operands_) {
    const bool is_half = operand.dtype == DType::Float16 || operand.dtype == DType::BFloat16;
    OPSMITH_CHECK(!operand.is_from_cpu || operand.shape.empty(),
                  "a tensor with dimensions is on the CPU");
    if (operand.is_from_cpu || operand.dtype == operand.wanted ||
        (has_floats && is_half && operand.wanted == DType::Float32))
      continue;
    const detail::Operand converted =
        detail::output(copies_.emplace_back(scratch(operand.shape, operand.wanted)));
    if (&operand != operands_.data()) copy(converted, operand);
    operand = converted;
  }
  walk_.broadcast();
  if (walk_.numel() == 0) return;
  walk_.merge();
  columns_ = walk_.remove(0);
}

Lane Mapping::lane(std::size_t index) const {
  const detail::Operand& operand = operands_[index];
  if (!operand.is_from_cpu) return {operand.data, columns_.steps[index], operand.dtype, {}};
  Lane lane{nullptr, 0, operand.wanted, {}};
  Scalar number;
  detail::load(operand.dtype, operand.data, 0, 1, &number);
  // A Scalar saturates, where a tensor's float wraps around.
  detail::with_element_type(operand.wanted, [&]<class T>() {
    if constexpr (Integral<T> && !std::is_same_v<T, bool>) {
      if (number.is_floating_point() || number.is_complex())
        number = convert<T>(number.to<double>());
    }
  });
  detail::store(operand.wanted, lane.value, 0, 1, &number);
  return lane;
}

void Mapping::finish() const {
  if (operands_[0].dtype != target_.dtype) copy(target_, operands_[0]);
}

}  // namespace opsmith::cuda
