args:
  input: The values.
ops:
  - func: neg(Tensor self) -> Tensor
    <<: &same
      variants: function, method, out, inplace, inplace_function
      result: like(self, dtype=promote(self), strides=follow(self))
    operator: "-"
    dtypes: &numbers [integer, floating, complex]
    dispatch: {"CPU, CUDA": neg_kernel, Sparse: neg_sparse}
    derivatives: {self: -grad}
    doc: |
      Change the sign of each element. Integers wrap around.

      Example:
          >>> -opsmith.arange(3)
          tensor([ 0, -1, -2])

  - func: positive(Tensor(a) self) -> Tensor(a|*)
    variants: function, method
    operator: "+"
    dispatch: {CompositeExplicitAutograd: positive}
    derivatives: {self: grad}
    doc: |
      Give the tensor itself, as unary `+` does.

      Example:
          >>> +opsmith.arange(2)
          tensor([0, 1])

  - func: abs(Tensor self) -> Tensor
    variants: function, method, out, inplace, inplace_function
    result: like(self, dtype=real(self.dtype), strides=follow(self))
    operator: abs
    dtypes: {promote(self): *numbers}
    dispatch: {"CPU, CUDA": abs_kernel}
    derivatives: {self: grad.real * _backward.direction(self)}
    doc: |
      Give the magnitude of each element, which is real also for a complex one.

      Example:
          >>> abs(opsmith.tensor([-1, 3 + 4j]))
          tensor([1., 5.])

  - func: sign(Tensor self) -> Tensor
    <<: *same
    variants: function, method, out, inplace
    dtypes: [bool, integer, floating]
    dispatch: {"CPU, CUDA": sign_kernel}
    derivatives: {self: zeros_like(grad)}
    doc: |
      Give 1 for each positive element, -1 for each negative one, and else 0, also for NaN.

      Example:
          >>> opsmith.tensor([-2, 0, 5]).sign()
          tensor([-1,  0,  1])

  - func: square(Tensor self) -> Tensor
    variants: function, method, out, inplace, inplace_function
    result: like(self, dtype=square_dtype(...), strides=follow(self))
    dtypes: *numbers
    dispatch: {"CPU, CUDA": square_kernel}
    derivatives: {self: 2 * grad * self.conj()}
    doc: |
      Multiply each element by itself. Bools give `int64`.

      Example:
          >>> opsmith.arange(4).square()
          tensor([0, 1, 4, 9])

  - func: relu(Tensor self) -> Tensor
    <<: *same
    dtypes: &reals [integer, floating]
    dispatch: {"CPU, CUDA": relu_kernel}
    derivatives:
      self: where(result <= 0, 0, grad)
    doc: |
      Replace each negative element with 0.

      Example:
          >>> opsmith.tensor([-1.0, 2.0]).relu()
          tensor([0., 2.])

  - func: floor(Tensor self) -> Tensor
    <<: &rounding
      variants: function, method, out, inplace, inplace_function
      result: like(self, dtype=promote(self), strides=follow(self))
      dtypes: *reals
    dispatch: {"CPU, CUDA": floor_kernel}
    derivatives: {self: zeros_like(grad)}
    doc: |
      Round each element downwards.

      Example:
          >>> opsmith.tensor([-1.5, 1.5]).floor()
          tensor([-2.,  1.])

  - func: ceil(Tensor self) -> Tensor
    <<: *rounding
    dispatch: {"CPU, CUDA": ceil_kernel}
    derivatives: {self: zeros_like(grad)}
    doc: |
      Round each element upwards.

      Example:
          >>> opsmith.tensor([-1.5, 1.5]).ceil()
          tensor([-1.,  2.])

  - func: trunc(Tensor self) -> Tensor
    <<: *rounding
    dispatch: {"CPU, CUDA": trunc_kernel}
    derivatives: {self: zeros_like(grad)}
    doc: |
      Round each element towards 0.

      Example:
          >>> opsmith.tensor([-1.5, 1.5]).trunc()
          tensor([-1.,  1.])

  - func: round(Tensor self, *, int decimals=0) -> Tensor
    <<: *rounding
    dispatch: {"CPU, CUDA": round_kernel}
    derivatives: {self: zeros_like(grad)}
    doc: |
      Round each element to the nearest value, and a tie to the even one.

      Args:
          decimals: How many decimal places to keep. It may be negative, except for integers.

      Example:
          >>> opsmith.tensor([0.5, 1.5, 2.5]).round()
          tensor([0., 2., 2.])

  - func: conj(Tensor(a) self) -> Tensor(a|*)
    variants: function, method
    dispatch: {Sparse: conj_sparse}
    derivatives: {self: grad.conj()}
    doc: |
      Copy a complex tensor with its imaginary parts negated. A real tensor is returned itself.

      Example:
          >>> opsmith.tensor([1 + 2j]).conj()
          tensor([1.-2.j])
