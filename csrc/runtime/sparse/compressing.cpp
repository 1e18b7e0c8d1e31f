// From COO to any of the four compressed layouts.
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

std::span<const int64_t> keys_of(const Keyed& entries) {
  return {elements<int64_t>(entries.keys), std::size_t(entries.keys.numel())};
}

// An entry for each block that holds any element, whose key counts blocks line by line.
Keyed in_blocks(const Sparse& coo, bool by_rows, Ints block) {
  const int64_t dims = coo.sparse_dim(), height = block[0], width = block[1], area = height * width;
  const int64_t rows = coo.shape[dims - 2], columns = coo.shape[dims - 1];
  Keyed entries = keyed(coo);
  for (int64_t& key : std::span(elements<int64_t>(entries.keys), coo.nnz())) {
    const int64_t column = key % columns, row = key / columns % rows;
    const int64_t cell = by_rows ? row / height * (columns / width) + column / width
                                 : column / width * (rows / height) + row / height;
    key += cell * area + row % height * width + column % width - (row * columns + column);
  }
  entries = merged(entries);
  const auto keys = keys_of(entries);
  const auto is_first = [&](int64_t i) { return i == 0 || keys[i] / area != keys[i - 1] / area; };
  int64_t count = 0;
  for (int64_t i = 0; i < std::ssize(keys); ++i) count += is_first(i);
  const DType dtype = coo.values.dtype();
  const Keyed blocks{Tensor::empty(Shape{count}, DType::Int64),
                     Tensor::empty(rule::sizes(count, block, coo.dense_shape()), dtype)};
  fill(blocks.values, 0);
  const int64_t bytes = product(coo.dense_shape()) * itemsize(dtype);
  for (int64_t i = 0, at = -1; i < std::ssize(keys); ++i) {
    if (is_first(i)) elements<int64_t>(blocks.keys)[++at] = keys[i] / area;
    std::memcpy(elements<char>(blocks.values) + (at * area + keys[i] % area) * bytes,
                elements<char>(entries.values) + i * bytes, bytes);
  }
  return blocks;
}

// Gives every matrix as many entries as the fullest, by zeros in its first free cells.
Keyed evened(const Keyed& entries, int64_t matrices, int64_t cells) {
  const auto keys = keys_of(entries);
  if (matrices < 2 || keys.empty()) return entries;
  std::vector<int64_t> counts(matrices);
  for (const int64_t key : keys) ++counts[key / cells];
  const int64_t most = std::ranges::max(counts), total = most * matrices;
  if (total == std::ssize(keys)) return entries;
  const DType dtype = entries.values.dtype();
  const Ints inner = entries.values.shape().subspan(1);
  const Keyed even{Tensor::empty(Shape{total}, DType::Int64),
                   Tensor::empty(rule::sizes(total, inner), dtype)};
  fill(even.values, 0);
  const int64_t bytes = product(inner) * itemsize(dtype);
  for (int64_t matrix = 0, i = 0, at = 0; matrix < matrices; ++matrix) {
    const int64_t end = i + counts[matrix];
    for (int64_t missing = most - counts[matrix], key = matrix * cells; i < end || missing;
         ++key, ++at) {
      if (missing && (i == end || key < keys[i])) {
        --missing;
      } else {
        key = keys[i];
        std::memcpy(elements<char>(even.values) + at * bytes,
                    elements<char>(entries.values) + i++ * bytes, bytes);
      }
      elements<int64_t>(even.keys)[at] = key;
    }
  }
  return even;
}

// For one matrix, whose keys start at `base`.
void split_keys(std::span<const int64_t> keys, int64_t base, int64_t lines, int64_t length,
                int64_t* pointers, int64_t* indices) {
  const int64_t nnz = std::ssize(keys);
  const auto line_before = [&](int64_t i) { return i ? (keys[i - 1] - base) / length : -1; };
  parallel_for(nnz, kGrain, [&](int64_t begin, int64_t end) {
    int64_t line = line_before(begin), start = base + line * length;
    for (int64_t i = begin; i < end; ++i) {
      for (; keys[i] - length >= start; start += length) pointers[++line] = i;
      indices[i] = keys[i] - start;
    }
  });
  std::fill(pointers + line_before(nnz) + 1, pointers + lines + 1, nnz);
}

}  // namespace

Sparse compressed(const Sparse& coo, Layout layout, Ints block) {
  const int64_t batch_dim = coo.sparse_dim() - 2;
  OPSMITH_CHECK(batch_dim >= 0, name(layout),
                " needs at least 2 sparse dimensions, but the tensor has ", coo.sparse_dim());
  const Ints batch = Ints(coo.shape).first(batch_dim),
             matrix = Ints(coo.shape).subspan(batch_dim, 2);
  OPSMITH_CHECK(block.size() == 2 && block[0] > 0 && block[1] > 0,
                "'blocksize' must be two positive sizes, not ", block);
  OPSMITH_CHECK(matrix[0] % block[0] == 0 && matrix[1] % block[1] == 0, "the block shape ", block,
                " must divide that of the matrix, ", matrix);
  detail::checked_numel(block, DType::Bool);
  const bool by_rows = is_by_rows(layout);
  const int64_t lines = matrix[!by_rows] / block[!by_rows],
                length = matrix[by_rows] / block[by_rows];
  OPSMITH_CHECK(lines < INT64_MAX, "the shape ", coo.shape, " is too large");
  const Tensor pointers = Tensor::empty(rule::sizes(batch, lines + 1), DType::Int64);
  const int64_t matrices = product(batch);
  const Keyed entries =
      evened(has_blocks(layout) ? in_blocks(coo, by_rows, block) : merged(keyed(coo, !by_rows)),
             matrices, lines * length);
  const int64_t nnz = matrices ? entries.keys.numel() / matrices : 0;
  const Tensor indices = Tensor::empty(rule::sizes(batch, nnz), DType::Int64);
  for (int64_t i = 0; i < matrices; ++i) {
    split_keys(keys_of(entries).subspan(i * nnz, nnz), i * lines * length, lines, length,
               elements<int64_t>(pointers) + i * (lines + 1), elements<int64_t>(indices) + i * nnz);
  }
  return {layout, coo.shape, pointers, indices,
          reshape(entries.values, rule::sizes(batch, nnz, entries.values.shape().subspan(1)))};
}

Sparse with_index_dtype(Sparse sparse, DType dtype) {
  if (!sparse.pointers || std::max(sparse.nnz(), sparse.line_length()) > INT32_MAX) return sparse;
  return with_indices(sparse, [=](const Tensor& part) { return with_dtype(part, dtype); });
}

Sparse in_layout_of(const Sparse& model, const Sparse& coo) {
  if (!model.pointers) return coalesced(coo);
  const Shape block{model.block(0), model.block(1)};
  return with_index_dtype(compressed(coo, model.layout, block), model.indices.dtype());
}

}  // namespace opsmith::sparse
