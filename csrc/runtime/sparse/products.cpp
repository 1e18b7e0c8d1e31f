// A sparse matrix times a dense one. CSR has kernels of its own, and other layouts go by COO.
#include <algorithm>
#include <vector>

#include "base/tensors.h"
#include "conversions.h"
#include "cpu/runs.h"
#include "kernels.h"
#include "kit/core/parallel.h"

namespace opsmith::sparse {

// All are contiguous. `dense` is (length, width), and `result` (rows, width).
template <class T, class Index>
struct Product {
  const Index *pointers, *indices;
  const T *values, *dense;
  T* result;
  std::int64_t nnz, rows, length, width;
};

}  // namespace opsmith::sparse

#define OPSMITH_ISA_SOURCE "sparse/rows.inc"
#include "cpu/each_isa.h"

namespace opsmith {

using namespace sparse;
using std::int64_t;

namespace {

template <class T, class Index>
auto choose_kernel(const Product<T, Index>& p) {
  if (p.width > 1) return OPSMITH_FOR_ISA(times_matrix<T, Index>);
#ifdef __x86_64__
  if constexpr (Floating<T>) {
    // In short rows, most of a gather's lanes would be idle.
    if (cpu::has_quick_gathers && p.nnz >= 8 * p.rows && p.length <= INT32_MAX)
      return &cpu::avx512::times_gathered<T, Index>;
  }
#endif
  return OPSMITH_FOR_ISA(times_vector<T, Index>);
}

// Threads share out the entries and the rows together, so that long rows do not fall to one.
template <class T, class Index>
void multiply_rows(const Product<T, Index>& p, const Sparse& csr) {
  if (p.pointers[0] != 0 || p.pointers[p.rows] != p.nnz) fail_on_indices(csr);
  const int64_t work = p.nnz + p.rows;
  const int64_t parts =
      std::clamp<int64_t>(work / (kGrain / std::min<int64_t>(p.width, 16)), 1, 256);
  std::vector<int64_t> starts(parts + 1, p.rows);
  for (int64_t part = 0, row = 0; part < parts; starts[part++] = row) {
    for (int64_t last = p.rows; row < last;) {
      const int64_t middle = row + (last - row) / 2;
      if (p.pointers[middle] < work / parts * part - middle) {
        row = middle + 1;
      } else {
        last = middle;
      }
    }
  }
  starts[0] = 0;
  const auto kernel = choose_kernel(p);
  parallel_for(parts, 1, [&](int64_t begin, int64_t end) {
    if (!kernel(p, starts[begin], starts[end])) fail_on_indices(csr);
  });
}

// `dense` and `result` have the batch of `coo`, and contiguous matrices.
template <class T>
void multiply_entries(const Sparse& coo, const Tensor& dense, const Tensor& result) {
  const Tensor indices = in_rows(coo.indices, DType::Int64),
               values = in_rows(coo.values, dtype_of<T>);
  const int64_t nnz = coo.nnz(), last = coo.ndim() - 1, width = result.size(-1);
  const int64_t* positions = elements<int64_t>(indices);
  const T *factors = elements<T>(values), *terms = elements<T>(dense);
  T* sums = elements<T>(result);
  const Ints from = dense.strides(), to = result.strides();
  fill(result, 0);
  for (int64_t i = 0; i < nnz; ++i) {
    int64_t source = 0, target = 0;
    for (int64_t dim = 0; dim <= last; ++dim) {
      const int64_t index = positions[dim * nnz + i];
      if (!is_below(index, coo.shape[dim])) fail_on_indices(coo);
      source += index * (dim == last ? width : dim == last - 1 ? 0 : from[dim]);
      target += index * (dim == last ? 0 : to[dim]);
    }
    const T factor = factors[i];
    for (int64_t k = 0; k < width; ++k) sums[target + k] += factor * terms[source + k];
  }
}

template <class T>
Tensor multiply(const Sparse& sparse, const Tensor& given) {
  const Ints batch = Ints(sparse.shape).first(sparse.ndim() - 2);
  const int64_t rows = sparse.shape[batch.size()], length = given.size(-2), width = given.size(-1);
  const Tensor dense = broadcast_to(in_rows(given, dtype_of<T>), rule::sizes(batch, length, width));
  const Tensor result = Tensor::empty(rule::sizes(batch, rows, width), dtype_of<T>);
  if (sparse.layout != Layout::SparseCsr || !batch.empty() || width == 0) {
    multiply_entries<T>(to_coo(sparse), dense, result);
    return result;
  }
  const DType dtype = sparse.indices.dtype();
  const Tensor pointers = in_rows(*sparse.pointers, dtype),
               indices = in_rows(sparse.indices, dtype);
  const Tensor values = in_rows(sparse.values, dtype_of<T>);
  with_index_type(dtype, [&]<class Index>() {
    multiply_rows<T, Index>(
        {elements<Index>(pointers), elements<Index>(indices), elements<T>(values),
         elements<T>(dense), elements<T>(result), sparse.nnz(), rows, length, width},
        sparse);
  });
  return result;
}

// Integers are multiplied as uint64, which wraps around as each of them does.
Tensor multiply_any(const Sparse& sparse, const Tensor& dense) {
  switch (dense.dtype()) {
    case DType::Complex128:
      return multiply<std::complex<double>>(sparse, dense);
    case DType::Complex64:
      return multiply<std::complex<float>>(sparse, dense);
    case DType::Float64:
      return multiply<double>(sparse, dense);
    default:
      return rule::is_exact(dense.dtype()) ? multiply<std::uint64_t>(sparse, dense)
                                           : multiply<float>(sparse, dense);
  }
}

// `shape` is that of the result. The dense factor is a vector or a matrix, with any batch.
Tensor product_of(const Tensor& left, const Tensor& right, Ints shape) {
  const Leased parts(left);
  check_on_cpu(left);
  if (right.ndim() == 1) return reshape(multiply_any(*parts, unsqueeze(right, 1)), shape);
  if (detail::equal(shape.first(shape.size() - 2), left.shape().first(left.ndim() - 2)))
    return multiply_any(*parts, right);
  if (left.ndim() > 2)
    OPSMITH_RAISE(NotImplemented, "the batch of a sparse tensor, in ", left.shape(),
                  ", is not broadcast to ", shape);
  // The matrices of the batch go side by side, as one with more columns.
  const Tensor stacked = movedim(right, Shape{-2}, Shape{0});
  Shape sizes = stacked.shape();
  sizes[0] = left.size(0);
  return movedim(reshape(multiply_any(*parts, flatten(stacked, 1, -1)), sizes), Shape{0},
                 Shape{-2});
}

}  // namespace

Tensor matmul_sparse(const Tensor& self, const Tensor& other) {
  Shape shape = matmul_shape(self, other);
  const bool is_left = detail::is_sparse(self);
  const Tensor &sparse = is_left ? self : other, &dense = is_left ? other : self;
  if (detail::is_sparse(dense))
    OPSMITH_RAISE(NotImplemented, "there is no product of two sparse tensors; make one dense");
  if (sparse.ndim() < 2 || dense_dim(sparse) > 0)
    OPSMITH_RAISE(NotImplemented,
                  "a sparse factor must be a matrix or a batch of them, without dense dimensions");
  OPSMITH_CHECK(self.dtype() == other.dtype() && self.dtype() != DType::Bool,
                "the factors must have one dtype other than bool, not ", self.dtype(), " and ",
                other.dtype());
  if (is_left) return in_rows(product_of(sparse, dense, shape), dense.dtype());
  const Tensor flipped = transpose_sparse(sparse, -1, -2);
  if (dense.ndim() == 1) return in_rows(product_of(flipped, dense, shape), dense.dtype());
  std::swap(shape[shape.size() - 1], shape[shape.size() - 2]);
  return in_rows(transpose(product_of(flipped, transpose(dense, -1, -2), shape), -1, -2),
                 dense.dtype());
}

}  // namespace opsmith
