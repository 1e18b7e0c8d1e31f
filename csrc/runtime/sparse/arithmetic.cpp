// Sums and scaling, by the dense kernels on a sparse tensor's values.
#include "base/tensors.h"
#include "conversions.h"
#include "kernels.h"

namespace opsmith {

using namespace sparse;

namespace {

// A new tensor, which `kernel(view)` fills.
template <class Kernel>
Tensor filled(Ints shape, DType dtype, Kernel kernel) {
  const Tensor result = Tensor::empty(shape, dtype);
  detail::with_element_type(dtype, [&]<class T>() {
    if constexpr (detail::ComplexNumber<T>) {
      kernel(result.view<std::complex<typename T::value_type>>());
    } else {
      kernel(result.view<T>());
    }
  });
  return result;
}

// With indices of its own, and the values that `kernel(values, view)` makes of the tensor's.
template <class Kernel>
Tensor mapped(const Tensor& tensor, DType dtype, Kernel kernel) {
  const Leased leased(tensor);
  check_on_cpu(tensor);
  check_indices(*leased);
  Sparse parts = with_value_dtype(*leased, dtype);
  parts.values =
      filled(parts.values.shape(), dtype, [&](auto result) { kernel(parts.values, result); });
  return wrap(with_indices(parts, [](const Tensor& part) { return copy_of(part, part.dtype()); }));
}

// `to_coo` checks the indices that it converts, but passes those of a COO tensor on as they are.
Sparse checked_coo(const Sparse& sparse, DType dtype) {
  const Sparse coo = to_coo(sparse);
  if (!sparse.pointers) check_indices(coo);
  return with_value_dtype(coo, dtype);
}

void check_is_factor(const Tensor& factor) {
  if (detail::is_sparse(factor) || factor.ndim() > 0)
    OPSMITH_RAISE(
        NotImplemented,
        "a sparse tensor can only be scaled, by a number or by a dense tensor without dimensions");
}

Tensor combined(const Tensor& a, const Tensor& b, Scalar alpha, bool subtracts) {
  const DType dtype = rule::promote(a, b);
  OPSMITH_CHECK(!subtracts || dtype != DType::Bool, "bools cannot be subtracted");
  const auto dense = [&](const Tensor& left, const Tensor& right) {
    return filled(rule::broadcast(left, right), dtype, [&]<class T>(View<T> result) {
      if constexpr (!std::is_same_v<T, bool>) {
        if (subtracts) return sub_kernel<T>(left, right, alpha, result);
      }
      add_kernel<T>(left, right, alpha, result);
    });
  };
  if (is_number(a) || is_number(b))
    OPSMITH_RAISE(NotImplemented, "a number would fill a sparse tensor; use to_dense() first");
  if (!detail::is_sparse(a) || !detail::is_sparse(b)) {
    rule::broadcast(a, b);
    return dense(to_dense(a, std::nullopt), to_dense(b, std::nullopt));
  }
  const Leased left(a), right(b);
  OPSMITH_CHECK(detail::equal(a.shape(), b.shape()), "two sparse tensors must have one shape, not ",
                a.shape(), " and ", b.shape());
  OPSMITH_CHECK(left->dense_dim() == right->dense_dim(),
                "two sparse tensors must have as many dense dimensions, not ", left->dense_dim(),
                " and ", right->dense_dim());
  Sparse first = checked_coo(*left, dtype), second = checked_coo(*right, dtype);
  second.values = dense(detail::number(std::int64_t{0}), second.values);
  return wrap(in_layout_of(*left, joined(first, second)));
}

Tensor summed(const Tensor& tensor, Ints dims, bool keepdim) {
  if (dims.empty()) return tensor;
  return filled(rule::reduce(tensor, dims, keepdim), tensor.dtype(), [&]<class T>(View<T> result) {
    sum_kernel<T>(tensor, dims, keepdim, std::nullopt, result);
  });
}

}  // namespace

Tensor add_sparse(const Tensor& self, const Tensor& other, Scalar alpha) {
  return combined(self, other, alpha, false);
}
Tensor sub_sparse(const Tensor& self, const Tensor& other, Scalar alpha) {
  return combined(self, other, alpha, true);
}

Tensor mul_sparse(const Tensor& self, const Tensor& other) {
  if (!detail::is_sparse(self)) return mul_sparse(other, self);
  check_is_factor(other);
  return mapped(
      self, rule::promote(self, other),
      [&]<class T>(const Tensor& values, View<T> result) { mul_kernel<T>(values, other, result); });
}

Tensor div_sparse(const Tensor& self, const Tensor& other) {
  check_is_factor(other);
  return mapped(self, rule::floating(rule::promote(self, other)),
                [&]<class T>(const Tensor& values, View<T> result) {
                  if constexpr (!std::is_integral_v<T>) div_kernel<T>(values, other, result);
                });
}

Tensor neg_sparse(const Tensor& self) {
  OPSMITH_CHECK(self.dtype() != DType::Bool, "bools cannot be negated");
  return mapped(self, self.dtype(), []<class T>(const Tensor& values, View<T> result) {
    if constexpr (!std::is_same_v<T, bool>) neg_kernel<T>(values, result);
  });
}

Tensor sum_sparse(const Tensor& self, std::optional<Ints> dim, bool keepdim,
                  std::optional<DType> wanted) {
  const DType dtype = wanted.value_or(rule::widened(self.dtype()));
  const std::uint64_t mask = dim_mask(self, dim);
  const Leased leased(self);
  const Sparse coo = checked_coo(*leased, dtype);
  const std::int64_t sparse_dim = coo.sparse_dim();
  Shape shape, rows, dense_dims;
  bool is_sparse = false;
  for (std::int64_t each = 0; each < self.ndim(); ++each) {
    const bool is_summed = mask >> each & 1;
    if (!is_summed || keepdim) shape.append(is_summed ? 1 : self.size(each));
    if (each < sparse_dim && (!is_summed || keepdim)) rows.append(each);
    if (each >= sparse_dim && is_summed) dense_dims.append(each - sparse_dim + 1);
    is_sparse |= each < sparse_dim && !is_summed;
  }
  if (!is_sparse)
    return reshape(summed(coo.values, rule::sizes(std::int64_t{0}, dense_dims), true), shape);
  const Tensor indices = Tensor::empty(Shape{std::ssize(rows), coo.nnz()}, DType::Int64);
  for (std::int64_t row = 0; row < std::ssize(rows); ++row) {
    const Tensor target = select(indices, 0, row);
    mask >> rows[row] & 1 ? fill(target, 0) : copy(target, select(coo.indices, 0, rows[row]));
  }
  // Merging adds one term at a time, which in a narrow float would lose the small ones.
  const DType wide = rule::is_exact(dtype) ? dtype : rule::promote_pair(dtype, DType::Float64);
  const Tensor values = summed(with_dtype(coo.values, wide), dense_dims, keepdim);
  return wrap(with_value_dtype(
      coalesced({Layout::SparseCoo, shape, std::nullopt, indices, values, false}), dtype));
}

}  // namespace opsmith
