args:
  input: The values.
  dim: The dimension to work along, counted from the end if negative.
  dtype: What to convert the elements to first, and the dtype of the result.
  descending: Puts the greatest first.
  stable: Has no effect, since the sort is always stable.
ops:
  - func: cumsum(Tensor self, int dim, *, ScalarType? dtype=None) -> Tensor
    variants: function, method, out, inplace
    result: like(self, dtype=dtype or widened(self.dtype))
    dtypes: all
    dispatch: {CPU: cumsum_kernel}
    derivatives: {self: grad.flip(dim).cumsum(dim).flip(dim)}
    doc: |
      Give the running totals along a dimension. Integers and bools give `int64`.

      Example:
          >>> opsmith.arange(4).cumsum(0)
          tensor([0, 1, 3, 6])

  - func: cumprod(Tensor self, int dim, *, ScalarType? dtype=None) -> Tensor
    variants: function, method, out, inplace
    result: like(self, dtype=dtype or widened(self.dtype))
    dtypes: all
    dispatch: {CPU: cumprod_kernel}
    derivatives:
      self: _backward.of_running_product(grad, self, result, dim)
    doc: |
      Give the running products along a dimension. Integers and bools give `int64`.

      Example:
          >>> opsmith.arange(1, 5).cumprod(0)
          tensor([ 1,  2,  6, 24])

  - func: softmax(Tensor self, int dim, ScalarType? dtype=None) -> Tensor
    <<: &softmax
      variants: function, method, out
      result: like(self)
      dtypes: {dtype or self.dtype: floating}
    dispatch: {"CPU, CUDA": softmax_kernel}
    derivatives:
      self: result * (grad - (grad * result).sum(dim, True))
    doc: |
      Take the exponentials, scaled so that they add up to 1 along a dimension.

      Element $i$ of a line becomes $e^{x_i - m} / \sum_j e^{x_j - m}$, where $m$ is the line's
      greatest element, so nothing overflows.

      Raises:
          IndexError: `dim` is out of range.

      Example:
          >>> opsmith.tensor([0.0, 1.0]).softmax(0)
          tensor([0.2689, 0.7311])

  - func: log_softmax(Tensor self, int dim, ScalarType? dtype=None) -> Tensor
    <<: *softmax
    dispatch: {"CPU, CUDA": log_softmax_kernel}
    derivatives:
      self: grad - result.exp() * grad.sum(dim, True)
    doc: |
      Give the logarithm of `softmax`, which stays finite where that would round to 0.

      Example:
          >>> opsmith.tensor([0.0, 200.0]).log_softmax(0)
          tensor([-200.,    0.])

  - func: >-
      sort(Tensor self, int dim=-1, bool descending=False, *, bool? stable=False) -> (Tensor values,
      Tensor indices)
    variants: function, method, out
    dtypes: &ordered {self.dtype: [bool, integer, floating]}
    result:
      - like(self, strides=preserve(self))
      - like(self, dtype=int64, strides=preserve(self))
    dispatch: {CPU: sort_kernel}
    derivatives:
      self: _backward.of_picks(grad.values, self.shape, dim, result.indices, True)
    doc: |
      Sort along a dimension, and tell where each element came from.

      Equal elements keep their order. NaN counts as the greatest value.

      Example:
          >>> opsmith.tensor([3, 1, 2]).sort()
          SortResult(values=tensor([1, 2, 3]), indices=tensor([1, 2, 0]))

  - func: argsort(Tensor self, int dim=-1, bool descending=False, *, bool stable=False) -> Tensor
    variants: function, method, out
    dtypes: *ordered
    result: like(self, dtype=int64, strides=preserve(self))
    dispatch: {CPU: argsort_kernel}
    doc: |
      Give the indices of `sort` alone.

      Example:
          >>> opsmith.tensor([3, 1, 2]).argsort()
          tensor([1, 2, 0])

  - func: >-
      topk(Tensor self, SymInt k, int dim=-1, bool largest=True,
      bool sorted=True) -> (Tensor values, Tensor indices)
    variants: function, method, out
    dtypes: *ordered
    result: [topk_shape, {shape: topk_shape, dtype: int64}]
    dispatch: {CPU: topk_kernel}
    derivatives:
      self: _backward.of_picks(grad.values, self.shape, dim, result.indices, True)
    doc: |
      Give the first `k` elements and indices that `sort` would, without sorting the rest.

      Args:
          k: How many to take.
          largest: Takes the greatest elements, and else the least.
          sorted: Has no effect, since they are always in order.

      Example:
          >>> opsmith.tensor([3, 1, 2]).topk(2)
          TopkResult(values=tensor([3, 2]), indices=tensor([0, 2]))
