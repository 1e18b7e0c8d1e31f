#include <launch.h>

#include "shared.h"

namespace segments {

// The boxes are ranked, and each pair is compared, in parallel. One thread then sweeps the ranks.
template <class T>
void nms_cuda(View<const T> boxes, View<const T> scores, double iou_threshold,
              Output<Index> result) {
  const Index n = scores.size(0), words = (n + 63) / 64;
  const opsmith::DeviceView<const T, 2> corners = boxes, score = scores;
  Index* const order = opsmith::scratch<Index>({n + 1}).data();
  // A row of bits for each rank, with the ranks that it overlaps, and a last for those dropped.
  Key* const bits = opsmith::scratch<Key>({n + 1, words}).data();
  launch(n, [=] __device__(Index i) {
    const Key key = key_of(score(i));
    Index rank = 0;
    for (Index j = 0; j < n; ++j) rank += j < i ? key_of(score(j)) >= key : key_of(score(j)) > key;
    order[rank] = i;
  });
  launch((n + 1) * words, [=] __device__(Index at) {
    const Index rank = at / words, first = at % words * 64;
    Key word = 0;
    for (Index other = first; other < first + 64 && other < n; ++other) {
      if (other > rank && overlap(corners, order[rank], order[other], iou_threshold))
        word |= Key{1} << other % 64;
    }
    bits[at] = word;
  });
  launch(1, [=] __device__(Index) {
    Key* const dropped = bits + n * words;
    Index kept = 0;
    for (Index rank = 0; rank < n; ++rank) {
      if (dropped[rank / 64] >> rank % 64 & 1) continue;
      order[kept++] = order[rank];
      for (Index word = rank / 64; word < words; ++word) dropped[word] |= bits[rank * words + word];
    }
    order[n] = kept;
  });
  const View<Index> kept = result.allocate({opsmith::cuda::read(order + n)});
  Index* const positions = kept.data();
  launch(kept.numel(), [=] __device__(Index i) { positions[i] = order[i]; });
}
OPSMITH_INSTANTIATE(nms_cuda);

}  // namespace segments
