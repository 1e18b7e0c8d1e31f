#include "loops.h"

#include <cstdlib>
#include <cstring>

#include "parallel.h"

namespace opsmith {
namespace detail {
namespace {

// Less work than this many elements is not worth waking a thread for.
constexpr std::int64_t kGrain = 32768;

constexpr std::int64_t kConversionBlock = 128;

// Visits every position of a shape, with a byte step for each operand in each dimension.
class Walk {
 public:
  explicit Walk(std::span<const Operand> operands) : operands_(operands) {}

  // The steps of the dimension that is being added.
  std::int64_t* next_steps() { return dims_[ndim_].steps; }

  // Dimensions are kept innermost first, in the order of the first operand's memory.
  void add(std::int64_t size) {
    numel_ *= size;
    if (size == 1) return;
    dims_[ndim_].size = size;
    for (int at = ndim_++; at > 0 && is_inside(dims_[at], dims_[at - 1]); --at) {
      std::swap(dims_[at], dims_[at - 1]);
    }
  }

  void run(std::int64_t grain, Body body, const void* context) {
    if (numel_ == 0) return;
    merge();
    parallel_for(numel_, grain,
                 [&](std::int64_t begin, std::int64_t end) { visit(begin, end, body, context); });
  }

 private:
  struct Dim {
    std::int64_t size;
    std::int64_t steps[kMostOperands];
  };

  static bool is_inside(const Dim& a, const Dim& b) {
    return std::abs(a.steps[0]) < std::abs(b.steps[0]);
  }

  void merge() {
    if (ndim_ == 0) dims_[ndim_++] = {1, {}};
    int last = 0;
    for (int at = 1; at < ndim_; ++at) {
      bool continues = true;
      for (std::size_t i = 0; i < operands_.size(); ++i) {
        continues = continues && dims_[at].steps[i] == dims_[last].steps[i] * dims_[last].size;
      }
      if (continues) {
        dims_[last].size *= dims_[at].size;
      } else {
        dims_[++last] = dims_[at];
      }
    }
    ndim_ = last + 1;
  }

  void visit(std::int64_t begin, std::int64_t end, Body body, const void* context) const {
    std::int64_t index[kMaxDims];
    std::int64_t rest = begin;
    for (int at = 0; at < ndim_; ++at) {
      index[at] = rest ? rest % dims_[at].size : 0;
      rest = rest ? rest / dims_[at].size : 0;
    }
    while (begin < end) {
      char* data[kMostOperands];
      for (std::size_t i = 0; i < operands_.size(); ++i) {
        data[i] = operands_[i].data;
        for (int at = 0; at < ndim_; ++at) data[i] += index[at] * dims_[at].steps[i];
      }
      const std::int64_t left = dims_[0].size - index[0];
      const std::int64_t count = left < end - begin ? left : end - begin;
      body(context, data, dims_[0].steps, count);
      begin += count;
      index[0] = 0;
      for (int at = 1; at < ndim_ && ++index[at] == dims_[at].size; ++at) index[at] = 0;
    }
  }

  std::span<const Operand> operands_;
  Dim dims_[kMaxDims + 1];
  int ndim_ = 0;
  std::int64_t numel_ = 1;
};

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
  const Ints shape = operands[0].shape;
  bool converts = false;
  for (const Operand& operand : operands) {
    bool fits = operand.shape.size() <= shape.size();
    for (std::size_t back = 1; fits && back <= operand.shape.size(); ++back) {
      const std::int64_t size = operand.shape[operand.shape.size() - back];
      fits = size == 1 || size == shape[shape.size() - back];
    }
    OPSMITH_CHECK(fits, "the shape ", operand.shape, " does not broadcast to ", shape);
    converts = converts || operand.dtype != operand.wanted;
  }
  Walk walk(operands);
  for (std::size_t back = 1; back <= shape.size(); ++back) {
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const Operand& operand = operands[i];
      const std::size_t dim = operand.shape.size() - back;
      const bool moves = back <= operand.shape.size() && operand.shape[dim] > 1;
      walk.next_steps()[i] = moves ? operand.strides[dim] * itemsize(operand.dtype) : 0;
    }
    walk.add(shape[shape.size() - back]);
  }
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
}  // namespace detail

void copy(const Tensor& target, const Tensor& source) {
  using namespace detail;
  OPSMITH_CHECK(!target.is_read_only(), "cannot write to a read-only tensor");
  static constexpr Body bodies[] = {copy_elements<1>, copy_elements<2>, copy_elements<4>,
                                    copy_elements<8>, copy_elements<16>};
  const DType dtype = target.dtype();
  const Operand operands[] = {operand(target, dtype), operand(source, dtype)};
  run_elementwise(operands, bodies[std::countr_zero<std::uint64_t>(itemsize(dtype))], nullptr);
}

void fill(const Tensor& target, Scalar value) { copy(target, detail::number(value)); }

}  // namespace opsmith
