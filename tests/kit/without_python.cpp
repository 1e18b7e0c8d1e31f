// Calls fastnorm's `infer` and `run` as a caller other than the Python binding would.
#include <cstdio>

#include "kit/core/operator.h"
#include "kit/core/parallel.h"

namespace opsmith::generated {
extern const detail::Operator op_rms_norm, op_minmax, op_size_int;
}

namespace {

using namespace opsmith;
using namespace opsmith::generated;
using detail::Frame;

Tensor without_memory(const Shape& shape, DType dtype) {
  return detail::empty_at({Device(), /*is_fake=*/true}, shape, {}, dtype);
}

void infers_without_memory() {
  const Tensor x = without_memory({std::int64_t{1} << 40, 3}, DType::Float64);
  Frame frame(op_minmax);
  frame.slots[0] = &x, frame.slots[1] = std::int64_t{-1}, frame.slots[2] = std::int64_t{true};
  op_minmax.infer(frame);
  int count = 0;
  for (const auto* each = frame.descriptions; each; each = each->next) {
    OPSMITH_CHECK(each->result == count++ && each->dtype == DType::Float64 &&
                      detail::equal(each->shape, Shape{x.size(0), 1}),
                  "minmax has described ", each->shape);
  }
  OPSMITH_CHECK(count == 2, "minmax has described ", count, " results");
}

void names_the_argument_with_a_wrong_dtype() {
  const Tensor x = without_memory({2}, DType::Float32),
               weight = without_memory({2}, DType::Float64);
  Frame frame(op_rms_norm);
  frame.slots[0] = &x, frame.slots[1] = &weight, frame.slots[2] = 0.0;
  int slot = -1;
  try {
    op_rms_norm.infer(frame);
  } catch (const detail::ArgumentError& error) {
    slot = error.slot;
  }
  OPSMITH_CHECK(slot == 1, "the fault was put at slot ", slot);
}

template <class T>
void runs_the_kernel_of_the_dtype() {
  const Tensor x = Tensor::empty(Shape{2}, dtype_of<T>);
  x.view<T>()(0) = 7, x.view<T>()(1) = -1;  // The root mean square is 5.
  Frame frame(op_rms_norm);
  frame.slots[0] = &x, frame.slots[1] = nullptr, frame.slots[2] = 0.0;
  op_rms_norm.infer(frame);
  const Tensor result = Tensor::empty(frame.descriptions->shape, frame.descriptions->dtype);
  frame.slots[op_rms_norm.result_slot(0)] = &result;
  op_rms_norm.run(frame);
  const double error = result.view<const T>()(0) - 1.4;
  OPSMITH_CHECK(error * error < 1e-12, "rms_norm is off by ", error);
}

void leaves_a_returned_result_in_its_slot() {
  const Tensor x = without_memory({4, 5}, DType::Int8);
  Frame frame(op_size_int);
  frame.slots[0] = &x, frame.slots[1] = std::int64_t{-1};
  op_size_int.run(frame);
  OPSMITH_CHECK(frame.get<std::int64_t>(op_size_int.result_slot(0)) == 5, "the size is wrong");
}

void standard_arithmetic_overflows_as_the_builtins_do() {
  constexpr std::int64_t kEdges[] = {INT64_MIN,  INT64_MIN + 1,     -3037000500, -2, -1, 0, 1, 2,
                                     3037000499, INT64_MAX / 2 + 1, INT64_MAX};
  for (const std::int64_t a : kEdges) {
    for (const std::int64_t b : kEdges) {
      std::int64_t x, y;
      OPSMITH_CHECK(detail::add_overflows(a, b, x) == __builtin_add_overflow(a, b, &y) && x == y, a,
                    " + ", b);
      OPSMITH_CHECK(
          detail::subtract_overflows(a, b, x) == __builtin_sub_overflow(a, b, &y) && x == y, a,
          " - ", b);
      OPSMITH_CHECK(
          detail::multiply_overflows(a, b, x) == __builtin_mul_overflow(a, b, &y) && x == y, a,
          " * ", b);
    }
  }
}

void standard_threads_cover_a_loop_once() {
  set_num_threads(4);
  std::int64_t covered = 0;
  for (int turn = 0; turn < 100; ++turn) {
    parallel_for(1000, 1, [&](std::int64_t begin, std::int64_t end) {
      detail::atomic::add<detail::kRelaxed>(covered, end - begin);
    });
  }
  OPSMITH_CHECK(covered == 100'000, "the loops covered ", covered);
}

}  // namespace

int main(int count, char**) {
  if (count > 1) {
    constexpr const char* kCategories[] = {"bool", "integer", "floating", "complex"};
    for (const detail::DTypeRow& row : detail::kDTypes)
      std::printf("%s %d %s\n", row.name, row.itemsize, kCategories[int(row.category)]);
    return 0;
  }
  infers_without_memory();
  names_the_argument_with_a_wrong_dtype();
  runs_the_kernel_of_the_dtype<float>();
  runs_the_kernel_of_the_dtype<double>();
  leaves_a_returned_result_in_its_slot();
  standard_arithmetic_overflows_as_the_builtins_do();
  standard_threads_cover_a_loop_once();
  std::puts("passed");
}
