// Brings rectangles of strided elements into rows that a vector loop can take, and back.
#pragma once

#include <cstdint>

#include "kit/core/dtype.h"

namespace opsmith::cpu {

inline constexpr int kMostMapped = 4;

// Both must be positive.
inline std::int64_t divide_up(std::int64_t a, std::int64_t b) { return (a - 1) / b + 1; }

// The length that cuts `total` into the fewest pieces of at most `most`, nearly evenly. It is then
// rounded up to a multiple of `unit`.
inline std::int64_t even_piece(std::int64_t total, std::int64_t most, std::int64_t unit) {
  return divide_up(total, divide_up(total, most) * unit) * unit;
}

// The same rectangle of several operands, each with contiguous rows. The first is written.
struct Block {
  char* data[kMostMapped];
  std::int64_t row_steps[kMostMapped];
  std::int64_t rows, columns;
};

using Loop = void (*)(const void* functor, const Block& block);

Loop find_cast(DType to, DType from);

// Steps are in bytes.
struct Tile {
  char* data;
  std::int64_t row_step, column_step;
};

void move_tile(Tile target, Tile source, std::int64_t rows, std::int64_t columns,
               std::int64_t size);

// Room for one tile of one operand.
class Stage {
 public:
  static constexpr std::int64_t kBytes = 32768;

  // Gives the source with contiguous rows of the dtype `to`. Both dtypes must fit in a stage.
  Tile read(Tile source, std::int64_t rows, std::int64_t columns, DType to, DType from,
            Stage& spare);

  // Where a loop can leave a tile, and the way from there to its target.
  Tile room(std::int64_t columns, DType dtype) {
    return {bytes_, columns * itemsize(dtype), itemsize(dtype)};
  }
  void write(Tile target, std::int64_t rows, std::int64_t columns, DType to, DType from,
             Stage& spare);

 private:
  alignas(64) char bytes_[kBytes];
  // What was read last, since a broadcast operand gives the same tile again and again.
  const char* source_ = nullptr;
  std::int64_t rows_ = 0, columns_ = 0;
};

}  // namespace opsmith::cpu
