// The operators that change a tensor's layout.
#include "base/tensors.h"
#include "conversions.h"
#include "kernels.h"

namespace opsmith {

using namespace sparse;
using DenseDim = std::optional<std::int64_t>;

Tensor to_sparse(const Tensor& self, std::optional<Layout> wanted, std::optional<Ints> blocksize,
                 DenseDim dense_dim) {
  const Layout layout = wanted.value_or(Layout::SparseCoo);
  OPSMITH_CHECK(layout != Layout::Strided, "'layout' must be a sparse one; use to_dense()");
  OPSMITH_CHECK(!blocksize || has_blocks(layout), name(layout),
                " has no blocks, so 'blocksize' must be None");
  const auto finish = [&](const Sparse& coo, std::optional<Ints> block) {
    OPSMITH_CHECK(block || !has_blocks(layout), name(layout), " needs a 'blocksize'");
    return layout == Layout::SparseCoo ? coo : compressed(coo, layout, block.value_or(Shape{1, 1}));
  };
  if (!detail::is_sparse(self)) {
    OPSMITH_CHECK(is_below(dense_dim.value_or(0), self.ndim() + 1),
                  "'dense_dim' must be from 0 to ", self.ndim(), ", not ", *dense_dim);
    return wrap(finish(from_dense(self, self.ndim() - dense_dim.value_or(0)), blocksize));
  }
  const Leased parts(self);
  OPSMITH_CHECK(dense_dim.value_or(parts->dense_dim()) == parts->dense_dim(),
                "a sparse tensor keeps its ", parts->dense_dim(), " dense dimensions, but ",
                *dense_dim, " are asked for");
  const Shape block{parts->block(0), parts->block(1)};
  if (!blocksize && has_blocks(layout) && has_blocks(parts->layout)) blocksize = block;
  if (layout == parts->layout && detail::equal(blocksize.value_or(block), block)) return self;
  return wrap(with_index_dtype(finish(to_coo(*parts), blocksize), parts->indices.dtype()));
}

Tensor to_sparse_dims(const Tensor& self, std::int64_t sparse_dim) {
  OPSMITH_CHECK(is_below(sparse_dim, self.ndim() + 1), "'sparse_dim' must be from 0 to ",
                self.ndim(), ", not ", sparse_dim);
  return to_sparse(self, std::nullopt, std::nullopt, self.ndim() - sparse_dim);
}

Tensor to_sparse_coo(const Tensor& self) {
  return to_sparse(self, std::nullopt, std::nullopt, std::nullopt);
}
Tensor to_sparse_csr(const Tensor& self, DenseDim dense_dim) {
  return to_sparse(self, Layout::SparseCsr, std::nullopt, dense_dim);
}
Tensor to_sparse_csc(const Tensor& self, DenseDim dense_dim) {
  return to_sparse(self, Layout::SparseCsc, std::nullopt, dense_dim);
}
Tensor to_sparse_bsr(const Tensor& self, Ints blocksize, DenseDim dense_dim) {
  return to_sparse(self, Layout::SparseBsr, blocksize, dense_dim);
}
Tensor to_sparse_bsc(const Tensor& self, Ints blocksize, DenseDim dense_dim) {
  return to_sparse(self, Layout::SparseBsc, blocksize, dense_dim);
}

Tensor to_dense(const Tensor& self, std::optional<DType> dtype) {
  return with_dtype(detail::is_sparse(self) ? sparse::to_dense(*Leased(self)) : self,
                    dtype.value_or(self.dtype()));
}

Tensor coalesce(const Tensor& self) {
  const Leased parts(self);
  if (!parts->is_coalesced) return wrap(coalesced(*parts));
  check_indices(*parts);
  return self;
}

}  // namespace opsmith
