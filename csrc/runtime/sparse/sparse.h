// What a sparse tensor is made of.
//
// Its indices can be shared, and so may change at any time. Whatever turns one into an address
// therefore reads it once and checks that value, whether or not it has been validated.
#pragma once

#include <optional>

#include "kit/core/layout.h"

namespace opsmith::sparse {

constexpr bool is_by_rows(Layout layout) {
  return layout == Layout::SparseCsr || layout == Layout::SparseBsr;
}
constexpr bool has_blocks(Layout layout) {
  return layout == Layout::SparseBsr || layout == Layout::SparseBsc;
}

const char* name(Layout layout);
const char* pointers_name(Layout layout);
const char* indices_name(Layout layout);

// The shape is the batch, then the sparse dimensions, then the dense ones. COO has no batch.
// A compressed layout stores lines, which are rows or columns, of elements or of blocks.
struct Sparse {
  Layout layout;
  Shape shape;
  std::optional<Tensor> pointers;  // (*batch, lines + 1). COO has none.
  Tensor indices;                  // (*batch, nnz), or for COO (sparse_dim, nnz).
  Tensor values;                   // (*batch, nnz, *block, *dense)
  bool is_coalesced = true;

  std::int64_t ndim() const { return static_cast<std::int64_t>(shape.size()); }
  std::int64_t batch_dim() const { return pointers ? pointers->ndim() - 1 : 0; }
  std::int64_t sparse_dim() const { return pointers ? 2 : indices.size(0); }
  std::int64_t dense_dim() const { return ndim() - batch_dim() - sparse_dim(); }
  std::int64_t nnz() const { return indices.size(-1); }
  Ints dense_shape() const { return Ints(shape).last(dense_dim()); }

  // `side` is 0 for the rows and 1 for the columns. Without blocks, each element is one.
  std::int64_t block(int side) const {
    return has_blocks(layout) ? values.size(batch_dim() + 1 + side) : 1;
  }
  std::int64_t blocks(int side) const { return shape[batch_dim() + side] / block(side); }
  std::int64_t lines() const { return blocks(!is_by_rows(layout)); }
  std::int64_t line_length() const { return blocks(is_by_rows(layout)); }
};

// With `function` of the indices, and of the pointers if there are any.
template <class Function>
Sparse with_indices(Sparse parts, Function function) {
  if (parts.pointers) parts.pointers = function(*parts.pointers);
  parts.indices = function(parts.indices);
  return parts;
}

// The parts must have passed `check_structure`.
Tensor wrap(const Sparse& sparse);

// Raises if the tensor is dense.
const Sparse& parts_of(const Tensor& tensor);

// A tensor's parts, for a kernel that reads them while other threads may run.
class Leased {
 public:
  explicit Leased(const Tensor& tensor);
  const Sparse& operator*() const { return sparse_; }
  const Sparse* operator->() const { return &sparse_; }

 private:
  const Sparse& sparse_;
  detail::Lease pointers_, indices_, values_;
};

// It changes with each write to the tensor, or to any part of a sparse one.
std::uint32_t version_of(const Tensor& tensor);

// Whether the tensor is sparse, and since it was made its values have been written to by a call
// that a gradient passes through. A use of the tensor would then drop that gradient.
bool has_recorded_values(const Tensor& tensor);

// The rules that cost nothing to check: ranks, dtypes, devices, lengths and blocks. The shape is
// not looked at until `check_shape`.
void check_structure(const Sparse& sparse);
void check_shape(const Sparse& sparse);

// The least shape that holds the indices.
Shape infer_shape(const Sparse& sparse);

// The rules on the indices' values.
void check_indices(const Sparse& sparse);

// For a kernel that has met a bad index. It raises what `check_indices` does.
[[noreturn]] void fail_on_indices(const Sparse& sparse);

void check_on_cpu(const Tensor& tensor);

// These have shapes that `check_shape` has passed, so nothing overflows.
inline std::int64_t product(Ints sizes) {
  std::int64_t total = 1;
  for (const std::int64_t size : sizes) total *= size;
  return total;
}

inline bool is_below(std::int64_t index, std::int64_t limit) {
  return static_cast<std::uint64_t>(index) < static_cast<std::uint64_t>(limit);
}

// The elements of a contiguous tensor. Only a new one may be written through this.
template <class T>
T* elements(const Tensor& tensor) {
  return reinterpret_cast<T*>(detail::impl(tensor).data());
}

// Calls `function.template operator()<Index>()` with the type of the indices.
template <class Function>
decltype(auto) with_index_type(DType dtype, Function function) {
  return dtype == DType::Int32 ? function.template operator()<std::int32_t>()
                               : function.template operator()<std::int64_t>();
}

// Elements for one thread, at the least.
inline constexpr std::int64_t kGrain = 1 << 15;

}  // namespace opsmith::sparse
