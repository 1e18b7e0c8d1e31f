// From one layout to another. All of these work on the CPU, and check the indices that they use.
#pragma once

#include "sparse.h"

namespace opsmith::sparse {

// The batch becomes sparse dimensions, and each element of a block an entry.
Sparse to_coo(const Sparse& sparse);

Sparse coalesced(const Sparse& coo);

// The last two sparse dimensions become the matrix, and those before them the batch. Matrices with
// fewer entries than others get explicit zeros. `block` is {1, 1} for a layout without blocks.
Sparse compressed(const Sparse& coo, Layout layout, Ints block);

// The same with the layout, the blocks and, if that can hold them, the index dtype of `model`.
Sparse in_layout_of(const Sparse& model, const Sparse& coo);
Sparse with_index_dtype(Sparse sparse, DType dtype);

// An entry for each position in the first `sparse_dim` dimensions that holds any nonzero.
Sparse from_dense(const Tensor& dense, std::int64_t sparse_dim);
Tensor to_dense(const Sparse& sparse);

// The entries of two COO tensors with one shape and dtype.
Sparse joined(const Sparse& a, const Sparse& b);

// Duplicates are summed first, since the sum in another dtype may be another number.
Sparse with_value_dtype(const Sparse& sparse, DType dtype);

}  // namespace opsmith::sparse
