#include "reduction.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "iterator.h"
#include "kit/core/strides.h"
#include "sweep.h"

namespace opsmith::cpu {
namespace {

// The elements in one piece of work, which is also the least that is worth a second thread.
constexpr std::int64_t kPiece = 16384;

// Where there are few results, their elements are cut into parts that have states of their own.
constexpr std::int64_t kWantedPieces = 16;
// A part's states pass from one core to another, which takes as long as reading dozens of rows.
constexpr std::int64_t kLeastRowsInPart = 256;

constexpr std::int64_t kNarrowestStrip = 128, kWidestStrip = 4096;
constexpr std::int64_t kStagedBytes = 16384;

// There is a state for each result, in the order of the input's memory. An item is a strip of
// neighbouring results. Only the parts affect rounding, and they follow from the input alone.
class Reduction {
 public:
  Reduction(const Tensor& input, std::uint64_t dims, const ReductionLoops& loops);

  void run(const detail::Operand& result, const Tensor* seeds);

 private:
  // A new tensor that has `shape`, which is the result's, and its elements in the states' order.
  Tensor like_states(Ints shape, DType dtype) const;
  void cut_up();
  void fold(char* states, std::int64_t item, std::int64_t part, Stage& stage, Stage& spare) const;

  std::int64_t first_of(std::int64_t item) const {
    return item / strips_ * inner_kept_.size + item % strips_ * strip_;
  }

  const Tensor& input_;
  const std::uint64_t dims_;
  const ReductionLoops& loops_;
  detail::Operand operands_[2];  // The second stands for positions.
  detail::Walk kept_, reduced_;
  std::int64_t kept_count_, reduced_count_;
  detail::Walk::Dim inner_kept_, inner_reduced_;
  bool is_along_;
  std::int64_t strip_, strips_, items_, part_length_, parts_ = 1;
};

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

void Reduction::cut_up() {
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
  const std::int64_t width = inner_kept_.size, outer = kept_.numel();
  strips_ = divide_up(width, has_long_rows ? divide_up(kPiece, reduced_count_) : kWidestStrip);
  const std::int64_t shortest_part =
      std::max(divide_up(kPiece, divide_up(width, strips_)), kLeastRowsInPart);
  const std::uint64_t wanted = std::clamp(reduced_count_ / shortest_part, std::int64_t{1},
                                          divide_up(kWantedPieces, outer * strips_));
  part_length_ = divide_up(reduced_count_, std::bit_floor(wanted) * 64) * 64;
  parts_ = divide_up(reduced_count_, part_length_);
  if (!has_long_rows && input_.numel() > 2 * kPiece) {
    // Every thread is to have as many pieces.
    const std::int64_t each = divide_up(get_num_threads(), outer * parts_);
    strips_ = std::max(strips_, std::min(divide_up(strips_, each) * each, width / kNarrowestStrip));
  }
  strip_ = has_long_rows ? divide_up(width, strips_) : divide_up(width, strips_ * 16) * 16;
  strips_ = divide_up(width, strip_), items_ = outer * strips_;
  strip_ = std::min(strip_, width);
}

void Reduction::run(const detail::Operand& result, const Tensor* seeds) {
  if (kept_count_ == 0) return;
  std::optional<Tensor> ordered;
  if (seeds) opsmith::copy(ordered.emplace(like_states(result.shape, loops_.seed)), *seeds);
  if (reduced_count_) cut_up();
  const std::int64_t size = loops_.state_size, padded = divide_up(kept_count_ * size, 64) * 64;
  const Tensor memory = Tensor::empty(Shape{parts_, padded}, DType::UInt8),
               values = like_states(result.shape, loops_.output);
  char* const states = detail::impl(memory).data();
  bool is_in_order = true;
  for (std::size_t dim = 0; dim < result.shape.size(); ++dim)
    is_in_order &= result.shape[dim] == 1 || result.strides[dim] == values.strides()[dim];

  const auto start = [&](std::int64_t part, std::int64_t first, std::int64_t count) {
    loops_.start(loops_.reducer, states + part * padded + first * size,
                 seeds ? detail::impl(*ordered).data() + first * itemsize(loops_.seed) : nullptr,
                 count);
  };
  const auto finish = [&](std::int64_t first, std::int64_t count) {
    char* const found = detail::impl(values).data() + first * itemsize(loops_.output);
    loops_.finish(loops_.reducer, found, states + first * size, count);
    if (!is_in_order) return;
    char* const target = result.data + first * itemsize(result.dtype);
    find_cast(result.dtype, loops_.output)(nullptr, {{target, found}, {}, 1, count});
  };
  // A thread starts its own states, and finishes them if it can, so that they stay in its cache.
  const auto run_pieces = [&](std::int64_t begin, std::int64_t end) {
    Stage stage, spare;
    for (std::int64_t piece = begin; piece < end; ++piece) {
      // Neighbouring pieces are neighbours in memory.
      const std::int64_t item = is_along_ ? piece / parts_ : piece % items_;
      const std::int64_t part = is_along_ ? piece % parts_ : piece / items_;
      const std::int64_t first = first_of(item), count = first_of(item + 1) - first;
      start(part, first, count);
      fold(states + part * padded + first * size, item, part, stage, spare);
      if (parts_ == 1) finish(first, count);
    }
  };
  if (reduced_count_) {
    const std::int64_t piece = strip_ * std::min(part_length_, reduced_count_);
    sweep(items_ * parts_, kPiece / piece, input_.numel() * itemsize(input_.dtype()), run_pieces);
  } else {
    start(0, 0, kept_count_);
  }
  for (std::int64_t part = 1; part < parts_; ++part)
    loops_.merge(loops_.reducer, states, states + part * padded, kept_count_);
  if (parts_ > 1 || !reduced_count_) finish(0, kept_count_);
  if (!is_in_order) copy(result, detail::operand(values, values.dtype()));
}

void Reduction::fold(char* states, std::int64_t item, std::int64_t part, Stage& stage,
                     Stage& spare) const {
  const std::int64_t first = item % strips_ * strip_,
                     count = std::min(strip_, inner_kept_.size - first);
  const std::int64_t kept_step = inner_kept_.steps[0], step = inner_reduced_.steps[0];
  std::int64_t start = first * kept_step;
  kept_.locate(item / strips_, &start);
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
      length = std::min(length, room / std::min(inner_kept_.size, is_along_ ? 16 : room / 8));
    const std::int64_t batch = is_staged ? room / length : count;
    for (std::int64_t done = 0; done < count; done += batch) {
      const std::int64_t width = std::min(batch, count - done);
      const std::int64_t rows = is_along_ ? width : length, columns = is_along_ ? length : width;
      char* data = detail::impl(input_).data() + offsets[0] + done * kept_step;
      Tile tile = is_along_ ? Tile{data, kept_step, step} : Tile{data, step, kept_step};
      if (is_staged) tile = stage.read(tile, rows, columns, to, from, spare);
      const Patch patch{tile.data, tile.row_step, rows,
                        columns,   offsets[1],    inner_reduced_.steps[1]};
      (is_along_ ? loops_.along : loops_.across)(loops_.reducer, states + done * loops_.state_size,
                                                 patch);
    }
  }
}

}  // namespace

void run_reduction(const ReductionLoops& loops, const detail::Operand& result, const Tensor& input,
                   std::uint64_t dims, const Tensor* seeds) {
  Reduction(input, dims, loops).run(result, seeds);
}

}  // namespace opsmith::cpu
