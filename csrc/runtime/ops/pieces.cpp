// Cuts a tensor into views.
#include <algorithm>

#include "base/tensors.h"
#include "kernels.h"

namespace opsmith {
namespace {

// A view that repeats its elements can be far longer than any list that memory would hold.
constexpr std::int64_t kMostPieces = 1 << 24;

template <class Make>
std::vector<Tensor> pieces(std::int64_t count, Make make) {
  OPSMITH_CHECK(count <= kMostPieces, "there would be ", count, " pieces, and the limit is ",
                kMostPieces);
  std::vector<Tensor> views;
  views.reserve(count);
  for (std::int64_t i = 0; i < count; ++i) views.push_back(make(i));
  return views;
}

}  // namespace

std::vector<Tensor> split_evenly(const Tensor& self, std::int64_t length, std::int64_t dim) {
  const std::int64_t size = self.size(dim);
  OPSMITH_CHECK(length > 0 || (length == 0 && size == 0), "pieces of the length ", length,
                " cannot make up ", size);
  return pieces(size ? (size - 1) / length + 1 : 1, [&](std::int64_t i) {
    return narrow(self, dim, i * length, std::min(length, size - i * length));
  });
}

std::vector<Tensor> split_with_sizes(const Tensor& self, Ints lengths, std::int64_t dim) {
  std::int64_t left = self.size(dim);
  for (const std::int64_t length : lengths) left = length < 0 || left < 0 ? -1 : left - length;
  OPSMITH_CHECK(left == 0, "pieces of the lengths ", lengths, " do not make up ", self.size(dim));
  std::int64_t start = 0;
  return pieces(rule::length(lengths), [&](std::int64_t i) {
    return narrow(self, dim, std::exchange(start, start + lengths[i]), lengths[i]);
  });
}

std::vector<Tensor> chunk(const Tensor& self, std::int64_t chunks, std::int64_t dim) {
  OPSMITH_CHECK(chunks > 0, "'chunks' must be positive, not ", chunks);
  if (self.size(dim) == 0) return pieces(chunks, [&](std::int64_t) { return alias_of(self); });
  return split_evenly(self, (self.size(dim) - 1) / chunks + 1, dim);
}

std::vector<Tensor> unbind(const Tensor& self, std::int64_t dim) {
  return pieces(self.size(dim), [&](std::int64_t i) { return select(self, dim, i); });
}

}  // namespace opsmith
