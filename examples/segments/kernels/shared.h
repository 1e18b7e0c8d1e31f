// What the kernels for the CPU and for CUDA share.
#pragma once

#include <bit>

#include "kernels.h"

#ifdef __CUDACC__
#define SEGMENTS_ANYWHERE __host__ __device__
#else
#define SEGMENTS_ANYWHERE
#endif

namespace segments {

using opsmith::Output;
using opsmith::View;
using Index = std::int64_t;
using Key = unsigned long long;

constexpr Key kSign = Key{1} << 63;

// Keys are in the order of their numbers, with NaN above all.
template <class T>
SEGMENTS_ANYWHERE Key key_of(T element) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<Key>(Index{element}) ^ kSign;
  } else {
    const double value = static_cast<std::conditional_t<sizeof(T) < 4, float, T>>(element) + 0.0;
    const Key bits = std::bit_cast<Key>(value);
    return value != value ? ~Key{0} : bits & kSign ? ~bits : bits | kSign;
  }
}

// The strides with which `index` has the shape of `src`.
inline opsmith::Shape spread(View<const Index> index, opsmith::Ints shape, Index dim) {
  const Index ndim = std::ssize(shape), first = index.ndim() == 1 ? dim : 0;
  opsmith::Shape strides;
  for (Index at = 0; at < ndim; ++at) {
    const Index own = at - first, size = own >= 0 && own < index.ndim() ? index.size(own) : 1;
    OPSMITH_CHECK(index.ndim() <= ndim && (size == 1 || size == shape[at]),
                  "an index of the shape ", index.shape(), " does not broadcast to ", shape);
    strides.append(size == 1 ? 0 : index.stride(own));
  }
  return strides;
}

// The number of segments, given the least and the greatest index. Without any these are 0 and -1.
template <class T>
Index count_segments(Index least, Index greatest, Index dim, std::optional<View<T>> out,
                     std::optional<Index> dim_size) {
  const Index count = out ? out->size(dim) : dim_size.value_or(greatest + (greatest < INT64_MAX));
  OPSMITH_CHECK_INDEX(least >= 0 && greatest < count, "the index ", least < 0 ? least : greatest,
                      " is out of range for ", count, " segments");
  return count;
}

// `boxes(i, corner)` is a coordinate.
template <class Boxes>
SEGMENTS_ANYWHERE bool overlap(const Boxes& boxes, Index a, Index b, double threshold) {
  const auto shared = [&](int low, int high) {
    const auto begin = boxes(a, low) < boxes(b, low) ? boxes(b, low) : boxes(a, low);
    const auto end = boxes(a, high) < boxes(b, high) ? boxes(a, high) : boxes(b, high);
    return end > begin ? end - begin : 0;
  };
  const auto area = [&](Index i) {
    return (boxes(i, 2) - boxes(i, 0)) * (boxes(i, 3) - boxes(i, 1));
  };
  const auto both = shared(0, 2) * shared(1, 3);
  return both / (area(a) + area(b) - both) > threshold;
}

}  // namespace segments
