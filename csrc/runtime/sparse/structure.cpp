// The rules on a sparse tensor's parts that do not depend on their elements.
#include "kit/core/rules.h"
#include "sparse.h"

namespace opsmith::sparse {
namespace {

void check_beside_values(const Tensor& part, const char* name, const Tensor& values) {
  OPSMITH_CHECK(part.device() == values.device(), "all parts must be on one device, but ", name,
                " is on ", part.device(), " and values on ", values.device());
  OPSMITH_CHECK(detail::place_of(part).is_fake == detail::place_of(values).is_fake,
                "all parts must be fake or all real, but ", name, " and values differ");
}

void check_coo(const Sparse& coo) {
  const auto& [layout, shape, pointers, indices, values, is_coalesced] = coo;
  OPSMITH_CHECK(indices.ndim() == 2,
                "indices must have 2 dimensions, (sparse_dim, nnz), but has the shape ",
                indices.shape());
  OPSMITH_CHECK(indices.dtype() == DType::Int64,
                "indices must be integers that int64 holds, but are ", indices.dtype());
  OPSMITH_CHECK(values.ndim() > 0, "values must have a dimension for the entries, but has none");
  OPSMITH_CHECK(values.size(0) == coo.nnz(), "values must have one item for each of the ",
                coo.nnz(), " columns of indices, but has ", values.size(0));
  OPSMITH_CHECK(indices.size(0) <= kMaxDims,
                "indices must have a row for each sparse dimension, at most ", kMaxDims,
                ", but has ", indices.size(0));
}

void check_compressed(const Sparse& sparse) {
  const Tensor &pointers = *sparse.pointers, &indices = sparse.indices, &values = sparse.values;
  const char *outer = pointers_name(sparse.layout), *inner = indices_name(sparse.layout);
  OPSMITH_CHECK(pointers.ndim() > 0, outer, " must have a dimension, but has none");
  OPSMITH_CHECK(indices.ndim() == pointers.ndim(), inner, " must have as many dimensions as ",
                outer, ", ", pointers.ndim(), ", but has ", indices.ndim());
  OPSMITH_CHECK(pointers.dtype() == DType::Int32 || pointers.dtype() == DType::Int64, outer,
                " must be int32 or int64, but is ", pointers.dtype());
  OPSMITH_CHECK(indices.dtype() == pointers.dtype(), inner, " must have the dtype of ", outer, ", ",
                pointers.dtype(), ", but has ", indices.dtype());
  OPSMITH_CHECK(pointers.size(-1) > 0, outer,
                " must hold at least the first pointer, 0, but is empty");
  const std::int64_t batch_dim = sparse.batch_dim();
  const std::int64_t least = batch_dim + 1 + 2 * has_blocks(sparse.layout);
  OPSMITH_CHECK(values.ndim() >= least, "values must have at least ", least,
                " dimensions, (*batch, nnz",
                has_blocks(sparse.layout) ? ", block rows, block columns" : "",
                "), but has the shape ", values.shape());
  const Ints batch = pointers.shape().first(batch_dim);
  for (const auto& [part, name] : {std::pair{&indices, inner}, {&values, "values"}}) {
    OPSMITH_CHECK(detail::equal(part->shape().first(batch_dim), batch), name,
                  " must have the batch shape of ", outer, ", ", batch, ", but has ",
                  part->shape().first(batch_dim));
  }
  OPSMITH_CHECK(values.size(batch_dim) == sparse.nnz(),
                "values must have one item for each of the ", sparse.nnz(), " in ", inner,
                ", but has ", values.size(batch_dim));
  OPSMITH_CHECK(sparse.block(0) > 0 && sparse.block(1) > 0,
                "blocks must not be empty, but have the shape ",
                Shape({sparse.block(0), sparse.block(1)}));
  check_beside_values(pointers, outer, values);
}

}  // namespace

void check_structure(const Sparse& sparse) {
  sparse.pointers ? check_compressed(sparse) : check_coo(sparse);
  check_beside_values(sparse.indices, indices_name(sparse.layout), sparse.values);
}

void check_shape(const Sparse& sparse) {
  const Ints shape = sparse.shape, stored = sparse.values.shape();
  const std::int64_t batch_dim = sparse.batch_dim();
  const Ints batch = stored.first(batch_dim);
  const Ints dense = stored.subspan(batch_dim + 1 + 2 * has_blocks(sparse.layout));
  detail::checked_numel(shape, DType::Bool);
  OPSMITH_CHECK(sparse.dense_dim() == std::ssize(dense), "size must have ", batch_dim, " batch, ",
                sparse.sparse_dim(), " sparse and ", dense.size(), " dense dimensions, but is ",
                shape);
  OPSMITH_CHECK(detail::equal(sparse.dense_shape(), dense),
                "size must end with the dense shape of values, ", dense, ", but is ", shape);
  if (!sparse.pointers) return;
  OPSMITH_CHECK(detail::equal(shape.first(batch_dim), batch),
                "size must start with the batch shape, ", batch, ", but is ", shape);
  const Shape block{sparse.block(0), sparse.block(1)};
  OPSMITH_CHECK(shape[batch_dim] % block[0] == 0 && shape[batch_dim + 1] % block[1] == 0,
                "the block shape ", block, " must divide that of the matrix, ",
                shape.subspan(batch_dim, 2));
  OPSMITH_CHECK(sparse.pointers->size(-1) - 1 == sparse.lines(), pointers_name(sparse.layout),
                " must have one more item than the ", sparse.lines(),
                has_blocks(sparse.layout) ? " block" : "",
                is_by_rows(sparse.layout) ? " rows" : " columns", ", but has ",
                sparse.pointers->size(-1));
}

}  // namespace opsmith::sparse
