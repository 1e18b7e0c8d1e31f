args:
  input: The values.
  dim: The dimensions to reduce. None or an empty list means all.
  keepdim: Keeps each reduced dimension, with the length 1.
  dtype: What to convert the elements to first, and the dtype of the result.
ops:
  - func: >-
      sum(Tensor self, int[1]? dim=None, bool keepdim=False, *, ScalarType? dtype=None) -> Tensor
    <<: &total
      variants: function, method, out
      result: reduce(self, dim, keepdim, dtype=dtype or widened(self.dtype))
      dtypes: all
    dispatch: {"CPU, CUDA": sum_kernel, Sparse: sum_sparse}
    derivatives:
      self: _backward.of_sum(grad, self.shape, dim, keepdim)
    doc: |
      Add up the elements. Integers and bools give `int64`.

      The rounding error does not grow with the number of elements, and does not depend on the
      number of threads.

      Example:
          >>> t = opsmith.tensor([[1, 5, 3], [4, 2, 6]])
          >>> t.sum(), t.sum(0)
          (tensor(21), tensor([5, 7, 9]))

  - func: >-
      mean(Tensor self, int[1]? dim=None, bool keepdim=False, *, ScalarType? dtype=None) -> Tensor
    variants: function, method, out
    result: reduce(self, dim, keepdim, dtype=dtype or promote(self))
    dtypes: [floating, complex]
    dispatch: {"CPU, CUDA": mean_kernel}
    derivatives:
      self: _backward.of_mean(grad, self.shape, dim, keepdim)
    doc: |
      Give the mean of the elements, which is NaN if there are none.

      Example:
          >>> opsmith.arange(4).mean(dtype=opsmith.float32)
          tensor(1.5000)

  - func: >-
      prod(Tensor self, int[1]? dim=None, bool keepdim=False, *, ScalarType? dtype=None) -> Tensor
    <<: *total
    dispatch: {"CPU, CUDA": prod_kernel}
    derivatives:
      self: _backward.of_product(grad, self, dim, keepdim)
    doc: |
      Multiply the elements together. Integers and bools give `int64`.

      Example:
          >>> t = opsmith.tensor([[1, 5, 3], [4, 2, 6]])
          >>> t.prod(1)
          tensor([15, 48])

  - func: max(Tensor self) -> Tensor
    <<: &whole
      variants: function, method, out
      dtypes: {self.dtype: [bool, integer, floating]}
      result: reduce(self, None)
    dispatch: {"CPU, CUDA": max_kernel}
    derivatives:
      self: _backward.of_bound(grad, self, result, None, False)
    doc: |
      Give the greatest element, which is NaN if any is.

      Raises:
          IndexError: There are no elements.

      Example:
          >>> t = opsmith.tensor([[1, 5, 3], [4, 2, 6]])
          >>> t.max()
          tensor(6)

  - func: max.dim(Tensor self, int dim, bool keepdim=False) -> (Tensor values, Tensor indices)
    <<: &along
      variants: function, method, out
      dtypes: {self.dtype: [bool, integer, floating]}
      result:
        - reduce(self, dim, keepdim)
        - reduce(self, dim, keepdim, dtype=int64)
    dispatch: {"CPU, CUDA": max_dim_kernel}
    derivatives:
      self: _backward.of_picks(grad.values, self.shape, dim, result.indices, keepdim)
    doc: |
      Give the greatest element along a dimension, and the first index that has it.

      Args:
          dim: That dimension, which must not be empty.

      Example:
          >>> t = opsmith.tensor([[1, 5, 3], [4, 2, 6]])
          >>> t.max(1)
          MaxResult(values=tensor([5, 6]), indices=tensor([1, 2]))

  - func: max.other(Tensor self, Tensor other) -> Tensor
    <<: &pair
      variants: function, method, out
      dtypes: [bool, integer, floating]
      result: broadcast(self, other, dtype=promote(self, other), strides=follow(self, other))
    dispatch: {"CPU, CUDA": maximum_kernel}
    derivatives:
      self: _backward.of_extreme(grad, self < other, self == other)
      other: _backward.of_extreme(grad, self > other, self == other)
    doc: |
      Do what `maximum` does.

      Args:
          input: The first operand.
          other: The second operand.

      Example:
          >>> opsmith.max(opsmith.tensor(1), opsmith.tensor(2))
          tensor(2)

  - func: min(Tensor self) -> Tensor
    <<: *whole
    dispatch: {"CPU, CUDA": min_kernel}
    derivatives:
      self: _backward.of_bound(grad, self, result, None, False)
    doc: |
      Give the least element, which is NaN if any is.

      Raises:
          IndexError: There are no elements.

      Example:
          >>> t = opsmith.tensor([[1, 5, 3], [4, 2, 6]])
          >>> t.min()
          tensor(1)

  - func: min.dim(Tensor self, int dim, bool keepdim=False) -> (Tensor values, Tensor indices)
    <<: *along
    dispatch: {"CPU, CUDA": min_dim_kernel}
    derivatives:
      self: _backward.of_picks(grad.values, self.shape, dim, result.indices, keepdim)
    doc: |
      Give the least element along a dimension, and the first index that has it.

      Args:
          dim: That dimension, which must not be empty.

      Example:
          >>> t = opsmith.tensor([[1, 5, 3], [4, 2, 6]])
          >>> t.min(1)
          MinResult(values=tensor([1, 2]), indices=tensor([0, 1]))

  - func: min.other(Tensor self, Tensor other) -> Tensor
    <<: *pair
    dispatch: {"CPU, CUDA": minimum_kernel}
    derivatives:
      self: _backward.of_extreme(grad, self > other, self == other)
      other: _backward.of_extreme(grad, self < other, self == other)
    doc: |
      Do what `minimum` does.

      Args:
          input: The first operand.
          other: The second operand.

      Example:
          >>> opsmith.min(opsmith.tensor(1), opsmith.tensor(2))
          tensor(1)

  - func: amax(Tensor self, int[1]? dim=None, bool keepdim=False) -> Tensor
    <<: &bound
      variants: function, method, out
      dtypes: {self.dtype: [bool, integer, floating]}
      result: reduce(self, dim, keepdim)
    dispatch: {"CPU, CUDA": amax_kernel}
    derivatives:
      self: _backward.of_bound(grad, self, result, dim, keepdim)
    doc: |
      Give the greatest element along some dimensions, which is NaN if any is.

      Raises:
          IndexError: A reduced dimension is empty.

      Example:
          >>> t = opsmith.tensor([[1, 5, 3], [4, 2, 6]])
          >>> t.amax(0)
          tensor([4, 5, 6])

  - func: amin(Tensor self, int[1]? dim=None, bool keepdim=False) -> Tensor
    <<: *bound
    dispatch: {"CPU, CUDA": amin_kernel}
    derivatives:
      self: _backward.of_bound(grad, self, result, dim, keepdim)
    doc: |
      Give the least element along some dimensions, which is NaN if any is.

      Raises:
          IndexError: A reduced dimension is empty.

      Example:
          >>> t = opsmith.tensor([[1, 5, 3], [4, 2, 6]])
          >>> t.amin(0)
          tensor([1, 2, 3])

  - func: argmax(Tensor self, int? dim=None, bool keepdim=False) -> Tensor
    <<: &place
      variants: function, method, out
      dtypes: {self.dtype: [bool, integer, floating]}
      result: reduce(self, dim, keepdim, dtype=int64)
    dispatch: {"CPU, CUDA": argmax_kernel}
    doc: |
      Give the index of the first greatest element, or of the first NaN.

      Args:
          dim: The dimension to search along. None takes the elements as one row.

      Example:
          >>> t = opsmith.tensor([[1, 5, 3], [4, 2, 6]])
          >>> t.argmax(), t.argmax(1)
          (tensor(5), tensor([1, 2]))

  - func: argmin(Tensor self, int? dim=None, bool keepdim=False) -> Tensor
    <<: *place
    dispatch: {"CPU, CUDA": argmin_kernel}
    doc: |
      Give the index of the first least element, or of the first NaN.

      Args:
          dim: The dimension to search along. None takes the elements as one row.

      Example:
          >>> t = opsmith.tensor([[1, 5, 3], [4, 2, 6]])
          >>> t.argmin(0)
          tensor([0, 1, 0])

  - func: any(Tensor self, int[1]? dim=None, bool keepdim=False) -> Tensor
    <<: &truth
      variants: function, method, out
      result: {shape: truth_shape, dtype: truth_dtype(...)}
    dispatch: {"CPU, CUDA": any_kernel}
    doc: |
      Tell whether some element is not 0. The answer is a bool, or a `uint8` if `input` is one.

      Args:
          dim: The dimensions to reduce. None means all, and an empty list none.

      Example:
          >>> opsmith.arange(2).any()
          tensor(True)

  - func: all(Tensor self, int[1]? dim=None, bool keepdim=False) -> Tensor
    <<: *truth
    dispatch: {"CPU, CUDA": all_kernel}
    doc: |
      Tell whether no element is 0. The answer is a bool, or a `uint8` if `input` is one.

      Args:
          dim: The dimensions to reduce. None means all, and an empty list none.

      Example:
          >>> opsmith.arange(2).all()
          tensor(False)

  - func: >-
      var(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False) -> Tensor
    <<: &spread
      variants: function, method, out
      result: reduce(self, dim, keepdim, dtype=real(self.dtype))
      dtypes: {promote(self): [floating, complex]}
    dispatch: {"CPU, CUDA": var_kernel}
    derivatives:
      self: _backward.of_variance(grad, self, dim, keepdim, correction)
    doc: |
      Give the variance of the elements.

      The sum of squared distances from the mean is divided by the number of elements less
      `correction`.

      Args:
          correction: What to take off the number of elements. None means 1.
          unbiased: True stands for the correction 1, and False for 0.

      Example:
          >>> opsmith.tensor([1.0, 3.0]).var(), opsmith.tensor([1.0, 3.0]).var(correction=0)
          (tensor(2.), tensor(1.))
  - func: var.unbiased(Tensor self, int[1]? dim, bool unbiased, bool keepdim=False) -> Tensor
    <<: *spread
    dispatch: {"CPU, CUDA": var_unbiased_kernel}
    derivatives:
      self: _backward.of_variance(grad, self, dim, keepdim, unbiased)
  - func: var.named(Tensor self, *, bool unbiased, bool keepdim=False) -> Tensor
    <<: *spread
    result: reduce(self, None, keepdim, dtype=real(self.dtype))
    dispatch: {"CPU, CUDA": var_named_kernel}
    derivatives:
      self: _backward.of_variance(grad, self, None, keepdim, unbiased)
  - func: var.whole(Tensor self, bool unbiased, /) -> Tensor
    <<: *spread
    choices: {unbiased: [true, false]}
    result: reduce(self, None, dtype=real(self.dtype))
    dispatch: {"CPU, CUDA": var_whole_kernel}
    derivatives:
      self: _backward.of_variance(grad, self, None, False, unbiased)

  - func: >-
      std(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False) -> Tensor
    <<: *spread
    dispatch: {"CPU, CUDA": std_kernel}
    derivatives:
      self: >-
        _backward.of_variance(_backward.divided(grad, 2 * result), self, dim, keepdim, correction)
    doc: |
      Give the standard deviation of the elements.

      It is the square root of `var`: $\sqrt{\sum_i |x_i - \bar{x}|^2 / (n - c)}$ for $n$ elements
      and the correction $c$.

      Args:
          correction: What to take off the number of elements. None means 1.
          unbiased: True stands for the correction 1, and False for 0.

      Example:
          >>> opsmith.tensor([1.0, 3.0]).std()
          tensor(1.4142)
  - func: std.unbiased(Tensor self, int[1]? dim, bool unbiased, bool keepdim=False) -> Tensor
    <<: *spread
    dispatch: {"CPU, CUDA": std_unbiased_kernel}
    derivatives:
      self: _backward.of_variance(_backward.divided(grad, 2 * result), self, dim, keepdim, unbiased)
  - func: std.named(Tensor self, *, bool unbiased, bool keepdim=False) -> Tensor
    <<: *spread
    result: reduce(self, None, keepdim, dtype=real(self.dtype))
    dispatch: {"CPU, CUDA": std_named_kernel}
    derivatives:
      self: >-
        _backward.of_variance(_backward.divided(grad, 2 * result), self, None, keepdim, unbiased)
  - func: std.whole(Tensor self, bool unbiased, /) -> Tensor
    <<: *spread
    choices: {unbiased: [true, false]}
    result: reduce(self, None, dtype=real(self.dtype))
    dispatch: {"CPU, CUDA": std_whole_kernel}
    derivatives:
      self: _backward.of_variance(_backward.divided(grad, 2 * result), self, None, False, unbiased)

  - func: >-
      norm(Tensor self, float? p=2, int[1]? dim=None, bool keepdim=False,
      ScalarType? dtype=None) -> Tensor
    <<: &norm
      variants: function, method, out
      result: reduce(self, dim, keepdim, dtype=real(dtype or self.dtype))
      dtypes: {dtype or self.dtype: [floating, complex]}
    dispatch: {"CPU, CUDA": norm_kernel}
    derivatives:
      self: _backward.of_norm(grad, self, result, p, dim, keepdim)
    doc: |
      Give the `p`-norm of the elements, taken as one vector.

      It is $(\sum_i |x_i|^p)^{1/p}$, and real also for complex elements.

      Args:
          p: 0 counts the elements that are not 0, and an infinity gives the greatest or least
              magnitude. None and `fro` mean 2.
          dtype: What to convert the elements to first.

      Example:
          >>> t = opsmith.tensor([3.0, -4.0])
          >>> t.norm(), t.norm(1), t.norm(np.inf)
          (tensor(5.), tensor(7.), tensor(4.))
  - func: >-
      norm.named(Tensor self, str p, int[1]? dim=None, bool keepdim=False,
      ScalarType? dtype=None) -> Tensor
    <<: *norm
    choices: {p: [fro]}
    dispatch: {"CPU, CUDA": norm_named_kernel}
    derivatives:
      self: _backward.of_norm(grad, self, result, 2, dim, keepdim)

  - func: logsumexp(Tensor self, int[1] dim, bool keepdim=False) -> Tensor
    variants: function, method, out
    result: reduce(self, dim, keepdim, dtype=floating(self.dtype))
    dtypes: [floating, complex]
    dispatch: {"CPU, CUDA": logsumexp_kernel}
    derivatives:
      self: _backward.of_logsumexp(grad, self, result, dim, keepdim)
    doc: |
      Give the logarithm of the sum of the exponentials, without overflow on the way.

      Args:
          dim: The dimensions to reduce.

      Example:
          >>> opsmith.tensor([200.0, 200.0]).logsumexp(0)
          tensor(200.6931)
