// Factories of tensors that are unset or constant, and the operators that fill a tensor.
#include "base/tensors.h"
#include "kernels.h"

namespace opsmith {
namespace {

using Format = std::optional<MemoryFormat>;

void fill_new(const Tensor& result, Scalar value, std::optional<Layout> layout, bool pin_memory) {
  check_options(layout, pin_memory);
  fill_with_number(result, value);
}

}  // namespace

void empty(Ints, OPSMITH_OPTIONS, Format, const Tensor&) { check_options(layout, pin_memory); }
void empty_permuted(Ints, Ints, OPSMITH_OPTIONS, const Tensor&) {
  check_options(layout, pin_memory);
}
void empty_like(const Tensor&, OPSMITH_OPTIONS, Format, const Tensor&) {
  check_options(layout, pin_memory);
}
void new_empty(const Tensor&, Ints, OPSMITH_OPTIONS, const Tensor&) {
  check_options(layout, pin_memory);
}
void new_empty_strided(const Tensor&, Ints, Ints, OPSMITH_OPTIONS, const Tensor&) {
  check_options(layout, pin_memory);
}

void zeros(Ints, OPSMITH_OPTIONS, const Tensor& result) { fill_new(result, 0, layout, pin_memory); }
void ones(Ints, OPSMITH_OPTIONS, const Tensor& result) { fill_new(result, 1, layout, pin_memory); }
void full(Ints, Scalar value, OPSMITH_OPTIONS, const Tensor& result) {
  fill_new(result, value, layout, pin_memory);
}

void zeros_like(const Tensor&, OPSMITH_OPTIONS, Format, const Tensor& result) {
  fill_new(result, 0, layout, pin_memory);
}
void ones_like(const Tensor&, OPSMITH_OPTIONS, Format, const Tensor& result) {
  fill_new(result, 1, layout, pin_memory);
}
void full_like(const Tensor&, Scalar value, OPSMITH_OPTIONS, Format, const Tensor& result) {
  fill_new(result, value, layout, pin_memory);
}

void new_zeros(const Tensor&, Ints, OPSMITH_OPTIONS, const Tensor& result) {
  fill_new(result, 0, layout, pin_memory);
}
void new_ones(const Tensor&, Ints, OPSMITH_OPTIONS, const Tensor& result) {
  fill_new(result, 1, layout, pin_memory);
}
void new_full(const Tensor&, Ints, Scalar value, OPSMITH_OPTIONS, const Tensor& result) {
  fill_new(result, value, layout, pin_memory);
}

void eye(std::int64_t, OPSMITH_OPTIONS, const Tensor& result) {
  fill_new(result, 0, layout, pin_memory);
  fill(diagonal(result, 0, 0, 1), 1);
}

void eye_m(std::int64_t n, std::int64_t, OPSMITH_OPTIONS, const Tensor& result) {
  eye(n, std::nullopt, layout, std::nullopt, pin_memory, false, result);
}

void fill_with_zero(const Tensor& self) { fill(self, 0); }

void fill_with_number(const Tensor& self, Scalar value) {
  check_fits(value, self.dtype());
  fill(self, value);
}

void fill_with_data(const Tensor& self, Data value) {
  OPSMITH_CHECK(value.shape.empty(), "'value' must have no dimensions, but has the shape ",
                value.shape);
  if (value.array && !detail::place_of(*value.array).has_data()) return copy(self, *value.array);
  fill_with_number(self, value.array ? scalar_of(*value.array) : value.numbers[0]);
}

void copy_from(const Tensor& self, Data other, bool) {
  assign(self, other.array ? *other.array : to_tensor(other, self.dtype()));
}

}  // namespace opsmith
