#include <launch.h>

#include <algorithm>

#include "layout.h"
#include "maths/arithmetic.h"
#include "offsets.h"

namespace opsmith::cuda {
namespace {

using detail::operand;

template <class T>
struct TakeBody {
  Positions<3> positions;
  char *result, *base, *offsets;

  OPSMITH_FUNCTION void operator()(std::int64_t item) const {
    std::int64_t at[3] = {};
    positions.locate(item, at);
    write<T>(result + at[0], read<T>(base + at[1] + read<std::int64_t>(offsets + at[2])));
  }
};

// One store where it can be, so that two writers leave no mix of their complex numbers' parts.
struct Replace {
  template <class T>
  OPSMITH_FUNCTION void operator()(T* target, T value) const {
    struct alignas(sizeof(T)) Whole {
      T value;
    };
    if (Complex<T> && reinterpret_cast<std::uintptr_t>(target) % sizeof(T) == 0) {
      *reinterpret_cast<Whole*>(target) = Whole{value};
    } else {
      *target = value;
    }
  }
};

struct AddAtomically {
  template <class T>
  OPSMITH_FUNCTION void operator()(T* target, T value) const {
    add_atomically(target, value);
  }
};

template <class Functor>
struct Join {
  template <class T>
  OPSMITH_FUNCTION void operator()(T* target, T value) const {
    *target =
        convert<T>(Functor()(convert<Compute<T>>(value_at(target)), convert<Compute<T>>(value)));
  }
};

// Each item goes through `serial` by itself. The operands are the offsets, the base and the values.
template <class T, class Write>
struct PutBody {
  Positions<3> parallel, serial;
  char *offsets, *base, *values;

  OPSMITH_FUNCTION void operator()(std::int64_t item) const {
    std::int64_t first[3] = {};
    parallel.locate(item, first);
    for (std::int64_t step = 0; step < serial.count; ++step) {
      std::int64_t at[3] = {first[0], first[1], first[2]};
      serial.locate(step, at);
      Write()(reinterpret_cast<T*>(base + at[1] + read<std::int64_t>(offsets + at[0])),
              read<T>(values + at[2]));
    }
  }
};

// Only positions along which the base stands still can name one element twice.
template <class T, class Write>
void put_with(const detail::Operand (&operands)[3], bool must_take_turns) {
  detail::Walk parallel(operands), serial(operands);
  parallel.broadcast();
  if (parallel.numel() == 0) return;
  for (int at = static_cast<int>(parallel.dims().size()); must_take_turns && at-- > 0;) {
    if (parallel.dims()[at].steps[1] != 0) continue;
    const detail::Walk::Dim dim = parallel.remove(at);
    std::copy_n(dim.steps, 3, serial.next_steps());
    serial.add(dim.size);
  }
  launch(parallel.numel(), PutBody<T, Write>{Positions<3>(parallel), Positions<3>(serial),
                                             operands[0].data, operands[1].data, operands[2].data});
}

}  // namespace

void take(const Tensor& result, const Tensor& base, const Tensor& offsets) {
  const detail::Operand operands[] = {detail::output(result), operand(base, base.dtype()),
                                      operand(offsets, DType::Int64)};
  const Positions<3> positions = positions_of(operands);
  with_opaque_type(base.dtype(), [&]<class T>() {
    launch(positions.count,
           TakeBody<T>{positions, operands[0].data, operands[1].data, operands[2].data});
  });
}

void put(Joining joining, const Tensor& base, const Tensor& offsets, const Tensor& values) {
  const detail::Operand operands[] = {operand(offsets, DType::Int64), detail::output(base),
                                      operand(values, base.dtype())};
  if (joining == Joining::Replace)
    return with_opaque_type(base.dtype(),
                            [&]<class T>() { put_with<T, Replace>(operands, false); });
  detail::with_element_type(base.dtype(), [&]<class T>() {
    if (joining == Joining::Multiply) return put_with<T, Join<functor::Mul>>(operands, true);
    if constexpr (Floating<T> || std::is_same_v<T, std::int32_t> ||
                  std::is_same_v<T, std::int64_t>) {
      put_with<T, AddAtomically>(operands, false);
    } else {
      put_with<T, Join<functor::Add>>(operands, true);
    }
  });
}

}  // namespace opsmith::cuda
