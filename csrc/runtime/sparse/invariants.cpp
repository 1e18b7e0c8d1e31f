// The rules on the values of indices. A quick pass on several threads says whether any is broken,
// and only then does a second look for the first place.
#include <algorithm>
#include <atomic>

#include "base/tensors.h"
#include "kit/core/parallel.h"
#include "sparse.h"

namespace opsmith::sparse {
struct Survey {
  std::int64_t least = INT64_MAX, greatest = INT64_MIN;
  std::int64_t steps_not_up = 0;  // From one item to the next.
};
}  // namespace opsmith::sparse

#define OPSMITH_ISA_SOURCE "sparse/survey.inc"
#include "cpu/each_isa.h"

namespace opsmith::sparse {
namespace {

Tensor readable(const Tensor& indices) { return in_rows(detail::on_cpu(indices), indices.dtype()); }

// One of a tensor's elements, as a message names it: `indices[0, 2]`.
std::string element_name(const char* name, const Tensor& tensor, std::int64_t flat) {
  Shape position = tensor.shape();
  for (std::int64_t dim = tensor.ndim(); dim-- > 0; flat /= tensor.size(dim))
    position[dim] = flat % tensor.size(dim);
  return detail::join({name, position});
}

template <class Index>
Survey survey_of(const Index* items, std::int64_t count) {
  Survey total;
  std::atomic_flag is_busy;
  parallel_for(count, 4 * kGrain, [&](std::int64_t begin, std::int64_t end) {
    const Survey part = OPSMITH_FOR_ISA(survey<Index>)(items, begin, end);
    while (is_busy.test_and_set(std::memory_order_acquire)) continue;
    total = {std::min(total.least, part.least), std::max(total.greatest, part.greatest),
             total.steps_not_up + part.steps_not_up};
    is_busy.clear(std::memory_order_release);
  });
  return total;
}

// Looks at `count` elements from `first`, which index the dimension `dim`.
template <class Index>
Survey check_bounds(const Sparse& sparse, const Tensor& indices, std::int64_t first,
                    std::int64_t count, std::int64_t dim, std::int64_t limit) {
  const Index* items = elements<Index>(indices) + first;
  const Survey found = survey_of(items, count);
  if (count == 0 || (found.least >= 0 && found.greatest < limit)) return found;
  const char* name = indices_name(sparse.layout);
  // Negative ones come first, since an inferred size holds all the others.
  for (std::int64_t i = 0; i < count; ++i) {
    OPSMITH_CHECK_INDEX(items[i] >= 0, "an index must not be negative, but ",
                        element_name(name, indices, first + i), " is ", items[i]);
  }
  for (std::int64_t i = 0; i < count; ++i) {
    OPSMITH_CHECK_INDEX(items[i] < limit, "an index must be less than ", limit,
                        has_blocks(sparse.layout) ? ", the number of blocks in dimension "
                                                  : ", the size of dimension ",
                        dim, ", but ", element_name(name, indices, first + i), " is ", items[i]);
  }
  return found;
}

void check_coo(const Sparse& coo) {
  const Tensor indices = readable(coo.indices);
  const std::int64_t nnz = coo.nnz(), dims = coo.sparse_dim();
  for (std::int64_t dim = 0; dim < dims; ++dim)
    check_bounds<std::int64_t>(coo, indices, dim * nnz, nnz, dim, coo.shape[dim]);
  const std::int64_t* items = elements<std::int64_t>(indices);
  const auto entry = [&](std::int64_t i) {
    Shape position;
    for (std::int64_t dim = 0; dim < dims; ++dim) position.append(items[dim * nnz + i]);
    return position;
  };
  for (std::int64_t i = 1; coo.is_coalesced && i < nnz; ++i) {
    std::int64_t dim = 0;
    while (dim < dims && items[dim * nnz + i] == items[dim * nnz + i - 1]) ++dim;
    OPSMITH_CHECK(dim < dims && items[dim * nnz + i] > items[dim * nnz + i - 1],
                  "is_coalesced claims that the indices are sorted and distinct, but indices[:, ",
                  i, "] is ", entry(i), " after ", entry(i - 1));
  }
}

// Gives the number of places where a line starts, and the index is not above the one before.
template <class Index>
std::int64_t check_pointers(const Sparse& sparse, const Tensor& pointers, const Index* indices) {
  const char* name = pointers_name(sparse.layout);
  const std::int64_t nnz = sparse.nnz(), lines = pointers.size(-1) - 1;
  const Index* items = elements<Index>(pointers);
  std::int64_t steps_not_up = 0;
  for (std::int64_t first = 0, offset = 0; first < pointers.numel();
       first += lines + 1, offset += nnz) {
    const auto named = [&](std::int64_t i) { return element_name(name, pointers, first + i); };
    std::int64_t begin = items[first];
    OPSMITH_CHECK(begin == 0, "the first pointer must be 0, but ", named(0), " is ", begin);
    for (std::int64_t line = 1; line <= lines; ++line) {
      const std::int64_t end = items[first + line], at = offset + begin;
      OPSMITH_CHECK(end >= begin, "pointers must not decrease, but ", named(line), " is ", end,
                    " after ", begin);
      if (begin < end && begin < nnz && at > 0) steps_not_up += indices[at] <= indices[at - 1];
      begin = end;
    }
    OPSMITH_CHECK(begin == nnz, "the last pointer must be the number of entries, ", nnz, ", but ",
                  named(lines), " is ", begin);
  }
  return steps_not_up;
}

template <class Index>
void check_compressed(const Sparse& sparse) {
  const Tensor pointers = readable(*sparse.pointers), indices = readable(sparse.indices);
  const Index *starts = elements<Index>(pointers), *items = elements<Index>(indices);
  const std::int64_t allowed = check_pointers(sparse, pointers, items);
  const std::int64_t dim = sparse.batch_dim() + is_by_rows(sparse.layout), nnz = sparse.nnz();
  const Survey found =
      check_bounds<Index>(sparse, indices, 0, indices.numel(), dim, sparse.line_length());
  if (found.steps_not_up == allowed) return;
  for (std::int64_t at = 0; at + 1 < pointers.numel(); ++at) {
    const std::int64_t offset = at / pointers.size(-1) * nnz;
    const std::int64_t begin = std::clamp<std::int64_t>(starts[at], 0, nnz);
    const std::int64_t end = std::clamp<std::int64_t>(starts[at + 1], 0, nnz);
    for (std::int64_t i = offset + begin + 1; i < offset + end; ++i) {
      OPSMITH_CHECK(items[i] > items[i - 1], "the indices of each ",
                    is_by_rows(sparse.layout) ? "row" : "column", " must be ",
                    items[i] == items[i - 1] ? "distinct" : "sorted", ", but ",
                    element_name(indices_name(sparse.layout), indices, i), " is ", items[i],
                    " after ", items[i - 1]);
    }
  }
}

// The least size that holds `count` indices from `first`, each of which stands for `block`.
std::int64_t size_for(const Tensor& indices, std::int64_t first, std::int64_t count,
                      std::int64_t block) {
  const std::int64_t greatest = with_index_type(indices.dtype(), [&]<class Index>() {
    return survey_of(elements<Index>(indices) + first, count).greatest;
  });
  OPSMITH_CHECK_INDEX(greatest < INT64_MAX / block, "the index ", greatest,
                      " is too large for any size");
  return greatest < 0 ? 0 : (greatest + 1) * block;
}

}  // namespace

void check_indices(const Sparse& sparse) {
  if (!detail::place_of(sparse.indices).has_data()) return;
  if (!sparse.pointers) return check_coo(sparse);
  with_index_type(sparse.indices.dtype(), [&]<class Index>() { check_compressed<Index>(sparse); });
}

void fail_on_indices(const Sparse& sparse) {
  check_indices(sparse);
  OPSMITH_RAISE(Value, "the indices changed while they were read");
}

Shape infer_shape(const Sparse& sparse) {
  OPSMITH_CHECK(detail::place_of(sparse.indices).has_data(),
                "'size' must be given, since the indices have no values");
  const Tensor indices = readable(sparse.indices);
  const std::int64_t batch_dim = sparse.batch_dim(), nnz = sparse.nnz();
  Shape shape = sparse.values.shape().first(batch_dim);
  for (int dim = 0; dim < sparse.sparse_dim(); ++dim) {
    if (!sparse.pointers) {
      shape.append(size_for(indices, dim * nnz, nnz, 1));
    } else if (dim == is_by_rows(sparse.layout)) {
      shape.append(size_for(indices, 0, indices.numel(), sparse.block(dim)));
    } else {
      const Shape lines{sparse.pointers->size(-1) - 1, sparse.block(dim)};
      shape.append(detail::checked_numel(lines, DType::Bool));
    }
  }
  shape.append(sparse.values.shape().subspan(batch_dim + 1 + 2 * has_blocks(sparse.layout)));
  return shape;
}

}  // namespace opsmith::sparse
