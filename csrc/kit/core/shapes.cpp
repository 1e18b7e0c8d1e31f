#include "shapes.h"

namespace opsmith::rule {
namespace {

const Tensor& tensor_at(const detail::Frame& frame, const Pattern& pattern) {
  return *frame.slots[pattern.slot].array.tensor;
}

Ints batch_of(const detail::Frame& frame, const Pattern& pattern) {
  const Ints shape = tensor_at(frame, pattern).shape();
  return shape.first(shape.size() - pattern.ndim);
}

[[noreturn, gnu::cold]] void refuse_shape(const detail::Frame& frame, const Pattern& pattern,
                                          const std::string& reason) {
  const std::string message = detail::join(
      {"the shape must be ", pattern.text, ", but is ", tensor_at(frame, pattern).shape(), reason});
  throw detail::ArgumentError(Error(ErrorKind::Value, message), pattern.slot);
}

Shape common_batch(const detail::Frame& frame, std::initializer_list<Batched> arguments) {
  Shape reversed;
  const Pattern* origins[kMaxDims];
  for (const auto [pattern, is_written] : arguments) {
    const Ints batch = frame.has(pattern->slot) ? batch_of(frame, *pattern) : Ints();
    for (std::size_t back = 0; back < batch.size(); ++back) {
      const std::int64_t size = batch[batch.size() - 1 - back];
      if (back == reversed.size()) reversed.append(1);
      if (reversed[back] == 1) reversed[back] = size, origins[back] = pattern;
      if (size == 1 || size == reversed[back] || frame.guesses_sizes) continue;
      refuse_shape(
          frame, *pattern,
          detail::join({"; its batch does not broadcast with ", batch_of(frame, *origins[back]),
                        ", that of '", origins[back]->name, "'"}));
    }
  }
  Shape common;
  for (std::size_t back = reversed.size(); back-- > 0;) common.append(reversed[back]);
  return common;
}

Tensor with_batch(const Tensor& tensor, Ints own, Ints batch) {
  const std::size_t added = batch.size() - own.size();
  Shape shape = batch, strides;
  for (std::size_t dim = 0; dim < batch.size(); ++dim)
    strides.append(dim >= added && own[dim - added] == batch[dim] ? tensor.strides()[dim - added]
                                                                  : 0);
  shape.append(tensor.shape().subspan(own.size()));
  strides.append(tensor.strides().subspan(own.size()));
  const detail::TensorImpl& impl = detail::impl(tensor);
  return detail::place(impl.storage, impl.origin, shape, strides, impl.dtype);
}

}  // namespace

void refuse_rank(const detail::Frame& frame, const Pattern& pattern) {
  refuse_shape(frame, pattern, "");
}

[[gnu::cold]] void refuse_size(const detail::Frame& frame, const Pattern& pattern,
                               std::initializer_list<Origin> origins) {
  if (frame.guesses_sizes) return;
  std::string reason;
  for (const auto& [name, value, from] : origins) {
    reason += detail::join({"; ", name, " is ", value});
    if (from)
      reason += detail::join(
          {", from '", from->name, "' of the shape ", tensor_at(frame, *from).shape()});
  }
  refuse_shape(frame, pattern, reason);
}

void broadcast_batches(detail::Frame& frame, std::initializer_list<Batched> arguments) {
  std::optional<Ints> first;
  bool are_equal = true;
  for (const auto [pattern, is_written] : arguments) {
    if (!frame.has(pattern->slot)) continue;
    const Ints batch = batch_of(frame, *pattern);
    are_equal = are_equal && detail::equal(first ? *first : *(first = batch), batch);
  }
  if (are_equal) return;
  const Shape batch = common_batch(frame, arguments);
  for (const auto [pattern, is_written] : arguments) {
    if (!frame.has(pattern->slot) || detail::equal(batch_of(frame, *pattern), batch)) continue;
    if (is_written && !frame.guesses_sizes)
      refuse_shape(frame, *pattern,
                   detail::join({"; it is written to, and so needs the whole batch ", batch}));
    frame.slots[pattern->slot].array.tensor =
        frame.arena.keep(with_batch(tensor_at(frame, *pattern), batch_of(frame, *pattern), batch));
  }
}

}  // namespace opsmith::rule
