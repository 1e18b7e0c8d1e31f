#include "nonzero.h"

#include <algorithm>

#include "base/tensors.h"
#include "kernels.h"

namespace opsmith {
namespace {

// Bytes, since borrowed bools may hold any.
const std::uint8_t* bytes_of(const Tensor& mask) {
  return reinterpret_cast<const std::uint8_t*>(detail::impl(mask).data());
}

}  // namespace

std::int64_t cpu::count_nonzero(const Tensor& tensor) {
  const Tensor mask = in_rows(tensor, DType::Bool);
  return mask.numel() - std::count(bytes_of(mask), bytes_of(mask) + mask.numel(), 0);
}

// Another thread may have written since the count, so neither end of the result is taken on trust.
void nonzero_kernel(const Tensor& self, bool, View<std::int64_t> result) {
  if (result.numel() == 0) return;
  const Tensor mask = in_rows(self, DType::Bool);
  const std::int64_t last = self.ndim() - 1, length = self.size(last), rows = result.size(0),
                     step = result.stride(0);
  std::int64_t index[kMaxDims] = {}, found = 0;
  std::int64_t* const column = &result(0, last);
  for (const std::uint8_t *row = bytes_of(mask), *end = row + mask.numel(); row != end;
       row += length) {
    const std::int64_t first = found;
    for (std::int64_t i = 0; i < length && found < rows; ++i) {
      column[found * step] = i;
      found += row[i] != 0;
    }
    for (std::int64_t dim = 0; dim < last; ++dim) {
      for (std::int64_t i = first; i < found; ++i) result(i, dim) = index[dim];
    }
    for (std::int64_t dim = last; dim-- > 0 && ++index[dim] == self.shape()[dim];) index[dim] = 0;
  }
  if (found < rows) OPSMITH_RAISE(Runtime, "the tensor changed while it was read");
}

}  // namespace opsmith
