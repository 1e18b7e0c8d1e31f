#include "iterator.h"

#include <algorithm>
#include <cstdlib>

#include "kit/core/walk.h"
#include "sweep.h"

namespace opsmith::cpu {
namespace {

using detail::Operand;
using detail::Walk;

// Less work than this many additions is not worth a second thread.
constexpr std::int64_t kGrain = 16384;

// Staged tiles of this size stay in the first cache, unless they are transposed.
constexpr std::int64_t kStagedBytes = 4096;

constexpr std::int64_t kSmallCount = 64;

// Small operands take longer to plan for than to run, if they are contiguous or single elements.
bool run_as_one_row(std::span<const Operand> operands, Loop loop, const void* functor, int cost) {
  const Ints shape = operands[0].shape;
  std::int64_t count = 1;
  for (const std::int64_t size : shape) count *= size;
  if (count == 0 || count > kGrain / cost) return false;
  Block block{{}, {}, 1, count};
  alignas(64) char repeats[kMostMapped][kSmallCount * itemsize(DType::Complex128)];
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Operand& operand = operands[i];
    block.data[i] = operand.data;
    if (operand.dtype == operand.wanted && operand.shape.size() == shape.size()) {
      std::int64_t step = 1;
      for (std::size_t dim = shape.size(); dim-- > 0; step *= shape[dim]) {
        if (operand.shape[dim] != shape[dim] || (operand.strides[dim] != step && shape[dim] != 1))
          return false;
      }
    } else if (i > 0 && operand.shape.empty() && count <= kSmallCount) {
      block.data[i] = repeats[i];
      const std::int64_t size = itemsize(operand.wanted);
      find_cast(operand.wanted, operand.dtype)(nullptr,
                                               {{repeats[i], operand.data}, {size, 0}, count, 1});
    } else {
      return false;
    }
  }
  loop(functor, block);
  return true;
}

// An element that is repeated counts once.
std::int64_t bytes_in(const Operand& operand) {
  std::int64_t bytes = itemsize(operand.dtype);
  for (std::size_t dim = 0; dim < operand.shape.size(); ++dim)
    bytes *= operand.strides[dim] ? operand.shape[dim] : 1;
  return bytes;
}

// Cuts two dimensions into tiles, and repeats them for each position of the others.
class Plan {
 public:
  // Without `stages`, the operands are left as they are, and only their order in memory counts.
  Plan(std::span<const Operand> operands, bool stages) : operands_(operands), outer_(operands) {
    outer_.broadcast();
    if (outer_.numel() == 0) return;
    outer_.merge();
    columns_ = outer_.remove(0);
    const int across = find_transposed();
    rows_ = outer_.remove(std::max(across, 0));
    std::int64_t widest = 0;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const Operand& operand = operands[i];
      bytes_ += bytes_in(operand);
      is_staged_[i] =
          operand.dtype != operand.wanted || columns_.steps[i] != itemsize(operand.dtype);
      if (is_staged_[i])
        widest = std::max({widest, itemsize(operand.dtype), itemsize(operand.wanted)});
    }
    if (across >= 0) {
      height_ = std::min<std::int64_t>(rows_.size, 32);
      width_ = std::min(columns_.size, Stage::kBytes / widest / height_ / 16 * 16);
      height_ = std::min(rows_.size, Stage::kBytes / widest / width_);
      // A last tile that is narrower than a vector would be moved element by element.
      width_ = std::min(width_, even_piece(columns_.size, width_, 16));
      height_ = std::min(height_, even_piece(rows_.size, height_, 16));
    } else {
      const std::int64_t room = stages && widest ? kStagedBytes / widest : kGrain / 2;
      width_ = std::min(columns_.size, room);
      height_ = std::min(rows_.size, room / width_);
    }
    tiles_ = outer_.numel() * divide_up(rows_.size, height_) * divide_up(columns_.size, width_);
  }

  bool is_staged(std::size_t operand) const { return is_staged_[operand]; }

  // Shares out the tiles. Each thread gets ranges, which it is to `visit`.
  template <class Visitor>
  void run(int cost, const Visitor& visit_range) const {
    if (tiles_) sweep(tiles_, kGrain / cost / (height_ * width_), bytes_, visit_range);
  }

  template <class Visitor>
  void visit(std::int64_t begin, std::int64_t end, const Visitor& visitor) const {
    const std::int64_t across = divide_up(columns_.size, width_),
                       down = divide_up(rows_.size, height_);
    std::int64_t outer = begin / (across * down);
    std::int64_t row = begin / across % down * height_, column = begin % across * width_;
    for (; begin < end; ++outer, row = 0) {
      std::int64_t offsets[kMostMapped] = {};
      outer_.locate(outer, offsets);
      for (; row < rows_.size && begin < end; row += height_, column = 0) {
        for (; column < columns_.size && begin < end; column += width_, ++begin) {
          Tile tiles[kMostMapped];
          for (std::size_t i = 0; i < operands_.size(); ++i) {
            char* data =
                operands_[i].data + offsets[i] + row * rows_.steps[i] + column * columns_.steps[i];
            tiles[i] = {data, rows_.steps[i], columns_.steps[i]};
          }
          visitor(tiles, std::min(height_, rows_.size - row),
                  std::min(width_, columns_.size - column));
        }
      }
    }
  }

 private:
  // An outer dimension along which some input is denser than along the columns, or -1.
  int find_transposed() const {
    for (std::size_t i = 1; i < operands_.size(); ++i) {
      int best = -1;
      std::int64_t least = std::abs(columns_.steps[i]);
      for (std::size_t at = 0; at < outer_.dims().size(); ++at) {
        const std::int64_t step = std::abs(outer_.dims()[at].steps[i]);
        if (step >= itemsize(operands_[i].dtype) && step < least)
          best = static_cast<int>(at), least = step;
      }
      if (best >= 0) return best;
    }
    return -1;
  }

  std::span<const Operand> operands_;
  Walk outer_;
  Walk::Dim rows_, columns_;
  std::int64_t height_ = 1, width_ = 1, tiles_ = 0, bytes_ = 0;
  bool is_staged_[kMostMapped];
};

}  // namespace

void iterate(std::span<const Operand> operands, Loop loop, const void* functor, int cost) {
  if (run_as_one_row(operands, loop, functor, cost)) return;
  const Plan plan(operands, true);
  plan.run(cost, [&](std::int64_t begin, std::int64_t end) {
    Stage stages[kMostMapped], spare;
    plan.visit(begin, end, [&](const Tile* tiles, std::int64_t rows, std::int64_t columns) {
      Block block{{}, {}, rows, columns};
      bool is_one_row = true;
      for (std::size_t i = 0; i < operands.size(); ++i) {
        const Operand& operand = operands[i];
        const Tile tile = !plan.is_staged(i) ? tiles[i]
                          : i == 0 ? stages[i].room(columns, operand.wanted)
                                   : stages[i].read(tiles[i], rows, columns, operand.wanted,
                                                    operand.dtype, spare);
        block.data[i] = tile.data, block.row_steps[i] = tile.row_step;
        is_one_row = is_one_row && tile.row_step == columns * tile.column_step;
      }
      if (is_one_row) block.columns *= std::exchange(block.rows, 1);
      loop(functor, block);
      if (plan.is_staged(0))
        stages[0].write(tiles[0], rows, columns, operands[0].dtype, operands[0].wanted, spare);
    });
  });
}

void copy(Operand target, Operand source) {
  target.wanted = target.dtype, source.wanted = source.dtype;
  const Operand operands[] = {target, source};
  if (target.dtype != source.dtype)
    return iterate(operands, find_cast(target.dtype, source.dtype), nullptr, 1);
  const Plan plan(operands, false);
  plan.run(1, [&](std::int64_t begin, std::int64_t end) {
    plan.visit(begin, end, [&](const Tile* tiles, std::int64_t rows, std::int64_t columns) {
      move_tile(tiles[0], tiles[1], rows, columns, itemsize(target.dtype));
    });
  });
}

}  // namespace opsmith::cpu
