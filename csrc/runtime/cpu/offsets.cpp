#include "offsets.h"

#include <cstring>

#include "kit/core/walk.h"
#include "maths/arithmetic.h"

namespace opsmith::cpu {
namespace {

using detail::operand;

std::int64_t offset_at(const char* data) { return *reinterpret_cast<const std::int64_t*>(data); }

template <class T>
void take_run(const void*, char* const* data, const std::int64_t* steps, std::int64_t count) {
  char *const result = data[0], *const base = data[1], *const offsets = data[2];
  const std::int64_t result_step = steps[0], base_step = steps[1], offset_step = steps[2];
  if (offset_step == 0 && result_step == sizeof(T) && base_step == sizeof(T)) {
    return void(std::memcpy(result, base + offset_at(offsets), count * sizeof(T)));
  }
  for (std::int64_t i = 0; i < count; ++i) {
    std::memcpy(result + i * result_step,
                base + i * base_step + offset_at(offsets + i * offset_step), sizeof(T));
  }
}

struct Second {
  template <class T>
  T operator()(T, T value) const {
    return value;
  }
};

template <class T, class C, class Join>
void put_run(const void*, char* const* data, const std::int64_t* steps, std::int64_t count) {
  char *const offsets = data[0], *const base = data[1], *const values = data[2];
  const std::int64_t offset_step = steps[0], base_step = steps[1], value_step = steps[2];
  for (std::int64_t i = 0; i < count; ++i) {
    auto* target =
        reinterpret_cast<T*>(base + i * base_step + offset_at(offsets + i * offset_step));
    const auto* value = reinterpret_cast<const T*>(values + i * value_step);
    *target = convert<T>(Join()(convert<C>(value_at(target)), convert<C>(value_at(value))));
  }
}

}  // namespace

void take(const Tensor& result, const Tensor& base, const Tensor& offsets) {
  const detail::Operand operands[] = {detail::output(result), operand(base, base.dtype()),
                                      operand(offsets, DType::Int64)};
  detail::run_elementwise(
      operands, with_opaque_type(base.dtype(), []<class T>() { return &take_run<T>; }), nullptr);
}

// On one thread and in the order of the offsets, since several may name one element.
void put(Joining joining, const Tensor& base, const Tensor& offsets, const Tensor& values) {
  const detail::Operand operands[] = {operand(offsets, DType::Int64), detail::output(base),
                                      operand(values, base.dtype())};
  const detail::Body body =
      joining == Joining::Replace
          ? with_opaque_type(base.dtype(), []<class T>() { return &put_run<T, T, Second>; })
          : detail::with_element_type(base.dtype(), [&]<class T>() {
              return joining == Joining::Add ? &put_run<T, Compute<T>, functor::Add>
                                             : &put_run<T, Compute<T>, functor::Mul>;
            });
  detail::Walk walk(operands);
  walk.broadcast();
  walk.run(INT64_MAX, body, nullptr);
}

}  // namespace opsmith::cpu
