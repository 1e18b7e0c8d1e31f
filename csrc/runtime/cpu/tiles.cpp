#include "tiles.h"

#include <cstdlib>

#include "maths/numbers.h"
#include "vec.h"

#define OPSMITH_ISA_SOURCE "vector/tiles.inc"
#include "each_isa.h"

namespace opsmith::cpu {
namespace {

void run_cast(Tile target, Tile source, std::int64_t rows, std::int64_t columns, DType to,
              DType from) {
  find_cast(to, from)(
      nullptr, {{target.data, source.data}, {target.row_step, source.row_step}, rows, columns});
}

}  // namespace

Loop find_cast(DType to, DType from) {
  return detail::with_element_type(to, [from]<class To>() {
    return detail::with_element_type(from, []<class From>() -> Loop {
      if constexpr ((Floating<To> || Floating<From> || std::is_same_v<To, std::int64_t>) &&
                    !Complex<To> && !Complex<From>) {
        return OPSMITH_FOR_ISA(cast<To, From>);
      } else {
        return baseline::cast<To, From>;
      }
    });
  });
}

void move_tile(Tile target, Tile source, std::int64_t rows, std::int64_t columns,
               std::int64_t size) {
  // A few long columns are better moved as rows.
  const bool runs_down = rows > 1 && std::abs(target.row_step) < std::abs(target.column_step);
  if (runs_down || (columns < 8 && rows > columns)) {
    std::swap(rows, columns);
    std::swap(target.row_step, target.column_step);
    std::swap(source.row_step, source.column_step);
  }
  with_opaque_type(size,
                   [&]<class T>() { OPSMITH_FOR_ISA(move<T>)(target, source, rows, columns); });
}

Tile Stage::read(Tile source, std::int64_t rows, std::int64_t columns, DType to, DType from,
                 Stage& spare) {
  Tile staged = room(columns, to);
  if (source.row_step == 0) rows = 1, staged.row_step = 0;
  if (source.data == source_ && rows == rows_ && columns == columns_) return staged;
  source_ = source.data, rows_ = rows, columns_ = columns;
  if (to == from) {
    move_tile(staged, source, rows, columns, itemsize(to));
  } else if (source.column_step == 0) {
    const Tile column{spare.bytes_, itemsize(to), 0};
    run_cast(column, source, rows, 1, to, from);
    move_tile(staged, column, rows, columns, itemsize(to));
  } else if (source.column_step == itemsize(from)) {
    run_cast(staged, source, rows, columns, to, from);
  } else {
    const Tile gathered = spare.room(columns, from);
    move_tile(gathered, source, rows, columns, itemsize(from));
    run_cast(staged, gathered, rows, columns, to, from);
  }
  return staged;
}

void Stage::write(Tile target, std::int64_t rows, std::int64_t columns, DType to, DType from,
                  Stage& spare) {
  Tile source = room(columns, from);
  if (to != from) {
    if (target.column_step == itemsize(to))
      return run_cast(target, source, rows, columns, to, from);
    run_cast(spare.room(columns, to), source, rows, columns, to, from);
    source = spare.room(columns, to);
  }
  move_tile(target, source, rows, columns, itemsize(to));
}

}  // namespace opsmith::cpu
