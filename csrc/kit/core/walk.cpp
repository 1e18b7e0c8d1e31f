#include "walk.h"

#include <cstdlib>

#include "parallel.h"

namespace opsmith::detail {

void Walk::add(std::int64_t size) {
  numel_ *= size;
  if (size == 1) return;
  dims_[ndim_].size = size;
  for (int at = ndim_++; at > 0 && std::abs(dims_[at].steps[0]) < std::abs(dims_[at - 1].steps[0]);
       --at) {
    std::swap(dims_[at], dims_[at - 1]);
  }
}

void Walk::broadcast() {
  const Ints shape = operands_[0].shape;
  for (const Operand& operand : operands_) {
    bool fits = operand.shape.size() <= shape.size();
    for (std::size_t back = 1; fits && back <= operand.shape.size(); ++back) {
      const std::int64_t size = operand.shape[operand.shape.size() - back];
      fits = size == 1 || size == shape[shape.size() - back];
    }
    OPSMITH_CHECK(fits, "the shape ", operand.shape, " does not broadcast to ", shape);
  }
  for (std::size_t back = 1; back <= shape.size(); ++back) {
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      const Operand& operand = operands_[i];
      const std::size_t dim = operand.shape.size() - back;
      const bool moves = back <= operand.shape.size() && operand.shape[dim] > 1;
      next_steps()[i] = moves ? operand.strides[dim] * itemsize(operand.dtype) : 0;
    }
    add(shape[shape.size() - back]);
  }
}

void Walk::merge() {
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

Walk::Dim Walk::remove(int at) {
  if (at >= ndim_) return {1, {}};
  const Dim removed = dims_[at];
  for (--ndim_; at < ndim_; ++at) dims_[at] = dims_[at + 1];
  numel_ /= removed.size;
  return removed;
}

void Walk::locate(std::int64_t position, std::int64_t* offsets) const {
  for (int at = 0; position != 0; ++at) {
    const std::int64_t index = position % dims_[at].size;
    position /= dims_[at].size;
    for (std::size_t i = 0; i < operands_.size(); ++i) offsets[i] += index * dims_[at].steps[i];
  }
}

void Walk::run(std::int64_t grain, Body body, const void* context) {
  if (numel_ == 0) return;
  merge();
  parallel_for(numel_, grain,
               [&](std::int64_t begin, std::int64_t end) { visit(begin, end, body, context); });
}

void Walk::visit(std::int64_t begin, std::int64_t end, Body body, const void* context) const {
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

}  // namespace opsmith::detail
