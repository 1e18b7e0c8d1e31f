#include "loops.h"

#include <cstring>

#include "host.h"
#include "walk.h"

namespace opsmith {
namespace detail {
namespace {

// Less work than this many elements is not worth waking a thread for.
constexpr std::int64_t kGrain = 32768;

constexpr std::int64_t kConversionBlock = 128;

// Stands before a body, and converts its inputs block by block.
struct Conversion {
  std::span<const Operand> operands;
  Body body;
  const void* context;

  static void run(const void* self, char* const* data, const std::int64_t* steps,
                  std::int64_t count) {
    const auto& [operands, body, context] = *static_cast<const Conversion*>(self);
    alignas(64) char buffers[kMostOperands][kConversionBlock * itemsize(DType::Complex128)];
    Scalar values[kConversionBlock];
    char* block[kMostOperands];
    std::int64_t block_steps[kMostOperands];
    for (std::int64_t done = 0; done < count; done += kConversionBlock) {
      const std::int64_t length = count - done < kConversionBlock ? count - done : kConversionBlock;
      for (std::size_t i = 0; i < operands.size(); ++i) {
        const Operand& operand = operands[i];
        block[i] = data[i] + done * steps[i];
        block_steps[i] = steps[i];
        if (operand.dtype == operand.wanted) continue;
        block_steps[i] = itemsize(operand.wanted);
        // A broadcast value fills its buffer once.
        if (steps[i] != 0 || done == 0) {
          load(operand.dtype, block[i], steps[i], length, values);
          store(operand.wanted, buffers[i], block_steps[i], length, values);
        }
        block[i] = buffers[i];
      }
      body(context, block, block_steps, length);
    }
  }
};

// Small contiguous operands of one shape take longer to plan for than to run.
bool run_as_one_row(std::span<const Operand> operands, Body body, const void* context) {
  const Ints shape = operands[0].shape;
  char* data[kMostOperands];
  std::int64_t steps[kMostOperands];
  std::int64_t count = 1;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Operand& operand = operands[i];
    if (operand.dtype != operand.wanted || operand.shape.size() != shape.size()) return false;
    count = 1;
    for (std::size_t dim = shape.size(); dim-- > 0; count *= shape[dim]) {
      if (operand.shape[dim] != shape[dim] || operand.strides[dim] != count) return false;
    }
    data[i] = operand.data;
    steps[i] = itemsize(operand.dtype);
  }
  if (count == 0 || count > kGrain) return false;
  body(context, data, steps, count);
  return true;
}

}  // namespace

void run_elementwise(std::span<const Operand> operands, Body body, const void* context) {
  if (run_as_one_row(operands, body, context)) return;
  bool converts = false;
  for (const Operand& operand : operands) converts = converts || operand.dtype != operand.wanted;
  Walk walk(operands);
  walk.broadcast();
  const Conversion conversion{operands, body, context};
  converts ? walk.run(kGrain, Conversion::run, &conversion) : walk.run(kGrain, body, context);
}

void run_rows(std::span<const Operand> operands, std::int64_t dim, RowLayout* rows, Body body,
              const void* context) {
  const Ints shape = operands[0].shape;
  // A tensor without dimensions is one row of one element.
  const auto along = static_cast<std::size_t>(wrap_dim(dim, shape.empty() ? 1 : shape.size()));
  const auto check = [&](bool agrees, const Operand& operand) {
    OPSMITH_CHECK(agrees, "the shapes ", shape, " and ", operand.shape,
                  " must agree outside dimension ", dim);
  };
  std::int64_t longest = 0;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Operand& operand = operands[i];
    check(operand.shape.size() == shape.size() || operand.shape.size() + 1 == shape.size(),
          operand);
    const bool has_dim = operand.shape.size() == shape.size() && !shape.empty();
    rows[i] = has_dim ? RowLayout{operand.shape[along], operand.strides[along]} : RowLayout{1, 1};
    if (rows[i].size > longest) longest = rows[i].size;
  }
  Walk walk(operands);
  for (std::size_t outer = shape.size(); outer-- > 0;) {
    if (outer == along) continue;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const Operand& operand = operands[i];
      const std::size_t own = outer - (outer > along && operand.shape.size() < shape.size());
      check(operand.shape[own] == shape[outer], operand);
      walk.next_steps()[i] = shape[outer] > 1 ? operand.strides[own] * itemsize(operand.dtype) : 0;
    }
    walk.add(shape[outer]);
  }
  // There may be any number of empty rows, and none has anything to read or write.
  if (longest > 0) walk.run(kGrain / longest, body, context);
}

void run_batches(std::span<const Operand> operands, std::int64_t ndim, Body body,
                 const void* context) {
  const Ints shape = operands[0].shape;
  std::int64_t largest = 0;
  for (const Operand& operand : operands) {
    OPSMITH_CHECK(ndim >= 0 && ndim <= std::ssize(shape) && ndim <= std::ssize(operand.shape) &&
                      equal(shape.first(ndim), operand.shape.first(ndim)),
                  "the shapes ", shape, " and ", operand.shape, " must agree in their first ", ndim,
                  " dimensions");
    std::int64_t count = 1;
    for (const std::int64_t size : operand.shape.subspan(ndim)) count *= size;
    if (count > largest) largest = count;
  }
  Walk walk(operands);
  for (std::int64_t dim = ndim; dim-- > 0;) {
    for (std::size_t i = 0; i < operands.size(); ++i)
      walk.next_steps()[i] =
          shape[dim] > 1 ? operands[i].strides[dim] * itemsize(operands[i].dtype) : 0;
    walk.add(shape[dim]);
  }
  if (largest > 0) walk.run(kGrain / largest, body, context);
}

namespace {

template <std::int64_t Size>
void copy_elements(const void*, char* const* data, const std::int64_t* steps, std::int64_t count) {
  char* const target = data[0];
  const char* const source = data[1];
  const std::int64_t target_step = steps[0], source_step = steps[1];
  if (target_step == Size && source_step == Size) {
    std::memcpy(target, source, count * Size);
    return;
  }
  for (std::int64_t i = 0; i < count; ++i) {
    std::memcpy(target + i * target_step, source + i * source_step, Size);
  }
}

}  // namespace

constinit thread_local CopyObserver copy_without_values = nullptr;

void copy_on_cpu(const Tensor& target, const Tensor& source) {
  if ((place_of(target).is_fake || place_of(source).is_fake) && copy_without_values)
    return copy_without_values(target);
  check_has_values(target), check_has_values(source);
  OPSMITH_CHECK(place_of(target).is_cpu() && place_of(source).is_cpu(),
                "copy and fill work only on the CPU");
  static constexpr Body bodies[] = {copy_elements<1>, copy_elements<2>, copy_elements<4>,
                                    copy_elements<8>, copy_elements<16>};
  const DType dtype = target.dtype();
  const Operand operands[] = {output(target), operand(source, dtype)};
  run_elementwise(operands, bodies[std::countr_zero<std::uint64_t>(itemsize(dtype))], nullptr);
}

}  // namespace detail

void copy(const Tensor& target, const Tensor& source) { detail::host->copy(target, source); }

void fill(const Tensor& target, Scalar value) { copy(target, detail::number(value)); }

}  // namespace opsmith
