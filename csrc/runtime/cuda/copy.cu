#include "map.h"

namespace opsmith::cuda {
namespace {

struct Identity {
  template <class T>
  OPSMITH_FUNCTION T operator()(T value) const {
    return value;
  }
};

// One kernel for each target dtype, rather than for each pair.
template <class To>
struct CastBody {
  Positions<2> positions;
  char *target, *source;
  DType from;

  OPSMITH_FUNCTION void operator()(std::int64_t item) const {
    std::int64_t offsets[2] = {};
    positions.locate(item, offsets);
    const char* address = source + offsets[1];
    write<To>(target + offsets[0], detail::with_element_type(from, [address]<class From>() {
                return convert<To>(read<From>(address));
              }));
  }
};

}  // namespace

void copy(detail::Operand target, detail::Operand source) {
  target.wanted = source.wanted = target.dtype;
  if (source.is_from_cpu || source.dtype == target.dtype) {
    return with_opaque_type(target.dtype,
                            [&]<class T>() { apply<T, T>(Identity(), target, source); });
  }
  const detail::Operand operands[] = {target, source};
  const Positions<2> positions = positions_of(operands);
  detail::with_element_type(target.dtype, [&]<class To>() {
    launch(positions.count, CastBody<To>{positions, target.data, source.data, source.dtype});
  });
}

}  // namespace opsmith::cuda
