// Prepares the operands of an elementwise kernel.
#pragma once

#include <vector>

#include "layout.h"

namespace opsmith::cuda {

// An operand along the innermost dimension. It is a value if it has no address.
struct Lane {
  char* data;
  std::int64_t step;
  DType dtype;
  alignas(16) char value[16];
};

// A kernel reads and writes its own dtypes, and 16-bit floats if it `has_floats`. Any other operand
// goes through a converted copy.
class Mapping {
 public:
  explicit Mapping(std::span<const detail::Operand> operands, bool has_floats);

  // All but the innermost dimension.
  const detail::Walk& rows() const { return walk_; }
  std::int64_t columns() const { return columns_.size; }
  Lane lane(std::size_t operand) const;

  // Follows the kernel.
  void finish() const;

 private:
  const detail::Operand target_;
  std::vector<detail::Operand> operands_;
  std::vector<Tensor> copies_;
  detail::Walk walk_;
  detail::Walk::Dim columns_{0, {}};
};

}  // namespace opsmith::cuda
