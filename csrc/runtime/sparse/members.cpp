// The operators that describe, view or copy a sparse tensor's parts.
#include "base/tensors.h"
#include "conversions.h"
#include "kernels.h"

namespace opsmith {

using namespace sparse;

namespace {

using Format = std::optional<MemoryFormat>;

const Sparse& compressed_parts(const Tensor& self, bool by_rows) {
  const Sparse& parts = parts_of(self);
  OPSMITH_CHECK(parts.pointers && is_by_rows(parts.layout) == by_rows, "the layout must be ",
                by_rows ? "sparse_csr or sparse_bsr" : "sparse_csc or sparse_bsc", ", not ",
                name(parts.layout));
  return parts;
}

Layout transposed(Layout layout) {
  if (has_blocks(layout)) return is_by_rows(layout) ? Layout::SparseBsc : Layout::SparseBsr;
  return is_by_rows(layout) ? Layout::SparseCsc : Layout::SparseCsr;
}

}  // namespace

bool is_sparse(const Tensor& self) { return layout(self) == Layout::SparseCoo; }
bool is_coalesced(const Tensor& self) { return parts_of(self).is_coalesced; }
std::int64_t nnz(const Tensor& self) { return parts_of(self).nnz(); }

std::int64_t sparse_dim(const Tensor& self) {
  return detail::is_sparse(self) ? parts_of(self).sparse_dim() : 0;
}
std::int64_t dense_dim(const Tensor& self) {
  return detail::is_sparse(self) ? parts_of(self).dense_dim() : self.ndim();
}

Tensor indices(const Tensor& self) {
  const Sparse& parts = parts_of(self);
  OPSMITH_CHECK(!parts.pointers, "the layout must be sparse_coo, not ", name(parts.layout),
                "; use ", pointers_name(parts.layout), "() and ", indices_name(parts.layout), "()");
  return parts.indices;
}

Tensor values(const Tensor& self) { return parts_of(self).values; }
Tensor crow_indices(const Tensor& self) { return *compressed_parts(self, true).pointers; }
Tensor col_indices(const Tensor& self) { return compressed_parts(self, true).indices; }
Tensor ccol_indices(const Tensor& self) { return *compressed_parts(self, false).pointers; }
Tensor row_indices(const Tensor& self) { return compressed_parts(self, false).indices; }

std::vector<std::int64_t> stride_sparse(const Tensor& self) {
  OPSMITH_RAISE(Value, "a ", name(layout(self)),
                " tensor has no strides: its indices, and no step in memory, say where each "
                "element is; use to_dense(), or the strides of values()");
}
std::int64_t stride_int_sparse(const Tensor& self, std::int64_t) { return stride_sparse(self)[0]; }

Tensor detach_sparse(const Tensor& self) { return wrap(parts_of(self)); }

Tensor transpose_sparse(const Tensor& self, std::int64_t dim0, std::int64_t dim1) {
  const Leased leased(self);
  Sparse parts = *leased;
  dim0 = wrap_dim(dim0, self), dim1 = wrap_dim(dim1, self);
  if (dim0 == dim1) return wrap(parts);
  const std::int64_t batch_dim = parts.batch_dim(), first_dense = batch_dim + parts.sparse_dim();
  const auto kind = [&](std::int64_t dim) {
    return std::string_view(dim < batch_dim ? "batch" : dim < first_dense ? "sparse" : "dense");
  };
  OPSMITH_CHECK(kind(dim0) == kind(dim1), "the ", kind(dim0), " dimension ", dim0,
                " cannot change places with the ", kind(dim1), " dimension ", dim1);
  std::swap(parts.shape[dim0], parts.shape[dim1]);
  if (dim0 < batch_dim) {
    parts = with_indices(parts, [=](const Tensor& part) { return transpose(part, dim0, dim1); });
    parts.values = transpose(parts.values, dim0, dim1);
  } else if (dim0 >= first_dense) {
    parts.values = transpose(parts.values, dim0 - self.ndim(), dim1 - self.ndim());
  } else if (parts.pointers) {
    parts.layout = transposed(parts.layout);
    if (has_blocks(parts.layout))
      parts.values = transpose(parts.values, batch_dim + 1, batch_dim + 2);
  } else {
    parts.indices = copy_of(parts.indices, DType::Int64, MemoryFormat::Contiguous);
    copy(select(parts.indices, 0, dim0), select(leased->indices, 0, dim1));
    copy(select(parts.indices, 0, dim1), select(leased->indices, 0, dim0));
    parts.is_coalesced = parts.nnz() < 2;
  }
  return wrap(parts);
}

Tensor t_sparse(const Tensor& self) {
  OPSMITH_CHECK(self.ndim() <= 2, "the tensor must have at most 2 dimensions, not ", self.ndim(),
                "; use transpose()");
  return transpose_sparse(self, 0, -1);
}

Tensor conj_sparse(const Tensor& self) {
  if (!is_complex(self)) return self;
  const Leased leased(self);
  Sparse parts = *leased;
  parts.values = conj(parts.values);
  return wrap(parts);
}

Tensor to_device_sparse(const Tensor& self, std::optional<Device> device,
                        std::optional<DType> dtype, bool, bool copy, Format format) {
  OPSMITH_CHECK(format.value_or(MemoryFormat::Preserve) == MemoryFormat::Preserve,
                "a sparse tensor has no memory format");
  const Leased parts(self);
  const bool converts = dtype && dtype != self.dtype();
  // A new dtype makes a new tensor, which must not see later writes to this one's indices.
  Sparse moved =
      with_indices(with_value_dtype(*parts, dtype.value_or(self.dtype())), [&](const Tensor& part) {
        return to_device(part, device, std::nullopt, false, copy || converts, std::nullopt);
      });
  moved.values =
      to_device(moved.values, device, std::nullopt, false, copy && !converts, std::nullopt);
  return &detail::impl(moved.values) == &detail::impl(parts->values) ? self : wrap(moved);
}

Tensor to_dtype_sparse(const Tensor& self, DType dtype, bool non_blocking, bool copy,
                       Format format) {
  return to_device_sparse(self, std::nullopt, dtype, non_blocking, copy, format);
}

Tensor to_other_sparse(const Tensor& self, const Tensor& other, bool non_blocking, bool copy,
                       Format format) {
  return (detail::is_sparse(self) ? to_device_sparse : to_device)(
      self, other.device(), other.dtype(), non_blocking, copy, format);
}

Tensor to_cpu_sparse(const Tensor& self, Format format) {
  return to_device_sparse(self, Device(), std::nullopt, false, false, format);
}

Tensor clone_sparse(const Tensor& self, Format format) {
  return to_dtype_sparse(self, self.dtype(), false, true, format);
}

}  // namespace opsmith
