#include <algorithm>
#include <numeric>

#include "shared.h"

namespace segments {

template <class T>
void nms_cpu(View<const T> boxes, View<const T> scores, double iou_threshold,
             Output<Index> result) {
  const Index n = scores.size(0);
  const View<Key> keys = opsmith::scratch<Key>({n});
  opsmith::elementwise([](T score) { return key_of(score); }, keys, scores);
  Index* const order = opsmith::scratch<Index>({n}).data();
  std::iota(order, order + n, 0);
  std::stable_sort(order, order + n, [&](Index a, Index b) { return keys(a) > keys(b); });
  Index kept = 0;
  for (Index i = 0; i < n; ++i) {
    const auto hides = [&](Index better) {
      return overlap(boxes, better, order[i], iou_threshold);
    };
    if (std::none_of(order, order + kept, hides)) order[kept++] = order[i];
  }
  std::copy_n(order, kept, result.allocate({kept}).data());
}
OPSMITH_INSTANTIATE(nms_cpu);

}  // namespace segments
