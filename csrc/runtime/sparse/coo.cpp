// The ways into COO, and from it to a dense tensor.
#include <algorithm>
#include <cstring>
#include <vector>

#include "base/tensors.h"
#include "conversions.h"
#include "kernels.h"
#include "kit/core/parallel.h"
#include "merging.h"

namespace opsmith::sparse {
namespace {

using std::int64_t;

// The keys must ascend, so that most entries need no division.
Sparse from_keys(const Keyed& entries, Ints shape, int64_t dims) {
  const int64_t nnz = entries.keys.numel();
  const Tensor indices = Tensor::empty(Shape{dims, nnz}, DType::Int64);
  parallel_for(dims ? nnz : 0, kGrain, [&](int64_t begin, int64_t end) {
    const int64_t *keys = elements<int64_t>(entries.keys), length = shape[dims - 1];
    int64_t* rows = elements<int64_t>(indices);
    for (int64_t i = begin; i < end;) {
      int64_t line = keys[i] / length;
      const int64_t first = i, base = line * length;
      for (; i < end && keys[i] - base < length; ++i) rows[(dims - 1) * nnz + i] = keys[i] - base;
      for (int64_t dim = dims - 2; dim >= 0; --dim) {
        std::fill(rows + dim * nnz + first, rows + dim * nnz + i, dim ? line % shape[dim] : line);
        if (dim) line /= shape[dim];
      }
    }
  });
  return {Layout::SparseCoo, shape, std::nullopt, indices, entries.values};
}

}  // namespace

Sparse to_coo(const Sparse& given) {
  check_on_cpu(given.values);
  if (!given.pointers) return given;
  Sparse sparse = given;
  sparse.pointers = copy_of(*given.pointers, DType::Int64, MemoryFormat::Contiguous);
  sparse.indices = in_rows(given.indices, DType::Int64);
  check_indices(sparse);
  const int64_t batch_dim = sparse.batch_dim(), nnz = sparse.nnz(), lines = sparse.lines();
  const int64_t height = sparse.block(0), width = sparse.block(1), area = height * width;
  const int64_t count = sparse.indices.numel() * area;
  const Tensor indices = Tensor::empty(Shape{batch_dim + 2, count}, DType::Int64);
  int64_t *rows = elements<int64_t>(indices) + batch_dim * count, *columns = rows + count;
  const bool by_rows = is_by_rows(sparse.layout);
  for (int64_t batch = 0, at = 0; at < count; ++batch) {
    for (int64_t dim = batch_dim, rest = batch; dim-- > 0; rest /= sparse.shape[dim])
      std::fill_n(elements<int64_t>(indices) + dim * count + at, nnz * area,
                  rest % sparse.shape[dim]);
    const int64_t* pointers = elements<int64_t>(*sparse.pointers) + batch * (lines + 1);
    // Unsigned, since an index that has changed since the check must not overflow.
    const auto* across = elements<std::uint64_t>(sparse.indices) + batch * nnz;
    for (int64_t line = 0; line < lines; ++line) {
      for (int64_t i = pointers[line]; i < pointers[line + 1]; ++i) {
        const std::uint64_t top = (by_rows ? line : across[i]) * height;
        const std::uint64_t left = (by_rows ? across[i] : line) * width;
        for (int64_t down = 0; down < height; ++down) {
          for (int64_t right = 0; right < width; ++right, ++at)
            rows[at] = top + down, columns[at] = left + right;
        }
      }
    }
  }
  const Tensor values = reshape(sparse.values, rule::sizes(count, sparse.dense_shape()));
  return {Layout::SparseCoo, sparse.shape, std::nullopt,
          indices,           values,       sparse.layout == Layout::SparseCsr};
}

Sparse coalesced(const Sparse& coo) {
  return from_keys(merged(keyed(coo)), coo.shape, coo.sparse_dim());
}

Sparse joined(const Sparse& a, const Sparse& b) {
  const auto both = [&](const Tensor& first, const Tensor& second, int64_t dim) {
    Shape shape = first.shape();
    shape[dim] += b.nnz();
    const Tensor result = Tensor::empty(shape, first.dtype());
    copy(narrow(result, dim, 0, a.nnz()), first);
    copy(narrow(result, dim, a.nnz(), b.nnz()), second);
    return result;
  };
  return {Layout::SparseCoo,           a.shape, std::nullopt, both(a.indices, b.indices, 1),
          both(a.values, b.values, 0), false};
}

Sparse with_value_dtype(const Sparse& sparse, DType dtype) {
  if (sparse.values.dtype() == dtype) return sparse;
  const bool sums = !sparse.is_coalesced && detail::place_of(sparse.values).has_data();
  Sparse result = sums ? coalesced(sparse) : sparse;
  result.values = with_dtype(result.values, dtype);
  return result;
}

Sparse from_dense(const Tensor& given, int64_t sparse_dim) {
  check_on_cpu(given);
  const Tensor dense = in_rows(given, given.dtype()), mask = in_rows(given, DType::Bool);
  const Ints inner = dense.shape().subspan(sparse_dim);
  const int64_t width = product(inner), bytes = width * itemsize(dense.dtype());
  const char* flags = elements<char>(mask);
  std::vector<int64_t> keys;
  for (int64_t i = 0; i < mask.numel(); ++i) {
    if (!flags[i]) continue;
    keys.push_back(i / width);
    i = (keys.back() + 1) * width - 1;
  }
  const int64_t nnz = std::ssize(keys);
  const Keyed entries{Tensor::empty(Shape{nnz}, DType::Int64),
                      Tensor::empty(rule::sizes(nnz, inner), dense.dtype())};
  std::ranges::copy(keys, elements<int64_t>(entries.keys));
  for (int64_t i = 0; i < nnz; ++i)
    std::memcpy(elements<char>(entries.values) + i * bytes, elements<char>(dense) + keys[i] * bytes,
                bytes);
  return from_keys(entries, dense.shape(), sparse_dim);
}

Tensor to_dense(const Sparse& sparse) {
  const Keyed entries = keyed(to_coo(sparse));
  const DType dtype = sparse.values.dtype();
  const Tensor dense = Tensor::empty(sparse.shape, dtype);
  fill(dense, 0);
  const int64_t width = product(sparse.dense_shape()), bytes = width * itemsize(dtype);
  const Adder add = adder_for(dtype);
  const int64_t* keys = elements<int64_t>(entries.keys);
  char *sums = elements<char>(dense), *values = elements<char>(entries.values);
  for (int64_t i = 0; i < entries.keys.numel(); ++i)
    add(sums + keys[i] * bytes, values + i * bytes, width);
  return dense;
}

}  // namespace opsmith::sparse
