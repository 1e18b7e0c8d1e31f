#include "reduction.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "kit/core/parallel.h"
#include "kit/core/strides.h"

namespace opsmith::cpu {
namespace {

// The elements in one piece of work, which is also the least that is worth a second thread.
constexpr std::int64_t kPiece = 16384;

// Where there are few results, their elements are cut into parts that have states of their own.
constexpr std::int64_t kWantedPieces = 16;
constexpr std::int64_t kLeastRowsInPart = 64;

constexpr std::int64_t kWidestStrip = 4096;
constexpr std::int64_t kStagedBytes = 16384;

}  // namespace

Reduction::Reduction(const Tensor& input, std::uint64_t dims, const ReductionLoops& loops)
    : input_(input), dims_(dims), loops_(loops), kept_({operands_, 1}), reduced_(operands_) {
  std::int64_t position_step = loops.uses_positions;
  for (std::int64_t dim = input.ndim(); dim-- > 0;) {
    const std::int64_t size = input.shape()[dim];
    const bool is_reduced = dims >> dim & 1;
    detail::Walk& walk = is_reduced ? reduced_ : kept_;
    walk.next_steps()[0] =
        size > 1 && input.numel() ? input.strides()[dim] * itemsize(input.dtype()) : 0;
    walk.next_steps()[1] = position_step;
    walk.add(size);
    if (is_reduced) position_step *= size;
  }
  kept_count_ = kept_.numel(), reduced_count_ = reduced_.numel();
}

Tensor Reduction::like_states(Ints shape, DType dtype) const {
  // As in Walk: by the size of the step, and among equals the later dimension first.
  Shape order, steps;
  for (std::int64_t dim = 0; dim < input_.ndim(); ++dim) {
    if (dims_ >> dim & 1 && shape.size() != input_.shape().size()) continue;
    order.append(static_cast<std::int64_t>(order.size()));
    steps.append(input_.numel() ? std::abs(input_.strides()[dim]) : 0);
    for (std::size_t at = order.size() - 1; at > 0 && steps[order[at - 1]] < steps[order[at]];
         --at) {
      std::swap(order[at - 1], order[at]);
    }
  }
  return Tensor::empty(shape, rule::dense_strides(shape, order), dtype);
}

void Reduction::run(const void* reducer, char* states) {
  if (input_.numel() == 0) return;
  kept_.merge(), reduced_.merge();
  inner_kept_ = kept_.remove(0), inner_reduced_ = reduced_.remove(0);
  // Vectors run along the denser of the two, unless that is too short for them.
  const auto is_poor = [](const detail::Walk::Dim& dim) {
    return dim.size < 8 || dim.steps[0] == 0;
  };
  is_along_ = is_poor(inner_kept_) != is_poor(inner_reduced_) ? is_poor(inner_kept_)
              : is_poor(inner_kept_)
                  ? inner_reduced_.size >= inner_kept_.size
                  : std::abs(inner_reduced_.steps[0]) < std::abs(inner_kept_.steps[0]);
  const bool has_long_rows = is_along_ && inner_reduced_.steps[0] == itemsize(input_.dtype());
  strip_ =
      std::min(inner_kept_.size, has_long_rows ? divide_up(kPiece, reduced_count_) : kWidestStrip);
  strips_ = divide_up(inner_kept_.size, strip_);
  const std::int64_t items = kept_.numel() * strips_;
  const std::int64_t shortest_part = std::max(divide_up(kPiece, strip_), kLeastRowsInPart);
  const std::int64_t most_parts = std::max(reduced_count_ / shortest_part, std::int64_t{1});
  part_length_ = divide_up(reduced_count_, std::min(divide_up(kWantedPieces, items), most_parts));
  part_length_ = divide_up(part_length_, kLeastRowsInPart) * kLeastRowsInPart;
  const std::int64_t parts = divide_up(reduced_count_, part_length_);
  const std::int64_t bytes = kept_count_ * loops_.state_size, padded = divide_up(bytes, 64) * 64;
  std::optional<Tensor> others;
  if (parts > 1) others = Tensor::empty(Shape{parts - 1, padded}, DType::UInt8);
  const auto states_of = [&](std::int64_t part) {
    return part ? detail::impl(*others).data() + (part - 1) * padded : states;
  };
  for (std::int64_t part = 1; part < parts; ++part) std::memcpy(states_of(part), states, bytes);
  const std::int64_t grain = kPiece / (strip_ * std::min(part_length_, reduced_count_));
  parallel_for(items * parts, grain, [&](std::int64_t begin, std::int64_t end) {
    Stage stage, spare;
    for (std::int64_t piece = begin; piece < end; ++piece) {
      // Neighbouring pieces are neighbours in memory.
      const std::int64_t item = is_along_ ? piece / parts : piece % items;
      const std::int64_t part = is_along_ ? piece % parts : piece / items;
      fold(reducer, states_of(part), item, part, stage, spare);
    }
  });
  for (std::int64_t part = 1; part < parts; ++part)
    loops_.merge(reducer, states, states_of(part), kept_count_);
}

void Reduction::fold(const void* reducer, char* states, std::int64_t item, std::int64_t part,
                     Stage& stage, Stage& spare) const {
  const std::int64_t first = item % strips_ * strip_,
                     count = std::min(strip_, inner_kept_.size - first);
  const std::int64_t kept_step = inner_kept_.steps[0], step = inner_reduced_.steps[0];
  std::int64_t start = first * kept_step;
  kept_.locate(item / strips_, &start);
  states += (item / strips_ * inner_kept_.size + first) * loops_.state_size;
  const DType from = input_.dtype(), to = loops_.input;
  const bool is_staged = from != to || (is_along_ ? step : kept_step) != itemsize(from);
  const std::int64_t room = kStagedBytes / std::max(itemsize(from), itemsize(to));
  const std::int64_t end = std::min(reduced_count_, (part + 1) * part_length_);
  for (std::int64_t at = part * part_length_, length; at < end; at += length) {
    const std::int64_t index = at % inner_reduced_.size;
    std::int64_t offsets[] = {start + index * step, index * inner_reduced_.steps[1]};
    reduced_.locate(at / inner_reduced_.size, offsets);
    length = std::min(inner_reduced_.size - index, end - at);
    if (is_staged)
      length = std::min(length, room / std::min<std::int64_t>(count, is_along_ ? 16 : room / 8));
    const std::int64_t batch = is_staged ? room / length : count;
    for (std::int64_t done = 0; done < count; done += batch) {
      const std::int64_t width = std::min(batch, count - done);
      const std::int64_t rows = is_along_ ? width : length, columns = is_along_ ? length : width;
      char* data = detail::impl(input_).data() + offsets[0] + done * kept_step;
      Tile tile = is_along_ ? Tile{data, kept_step, step} : Tile{data, step, kept_step};
      if (is_staged) tile = stage.read(tile, rows, columns, to, from, spare);
      const Patch patch{tile.data, tile.row_step, rows,
                        columns,   offsets[1],    inner_reduced_.steps[1]};
      (is_along_ ? loops_.along : loops_.across)(reducer, states + done * loops_.state_size, patch);
    }
  }
}

}  // namespace opsmith::cpu
