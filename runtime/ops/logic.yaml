args:
  input: The first operand.
  other: The second operand.
ops:
  - func: logical_and(Tensor self, Tensor other) -> Tensor
    <<: &logical
      variants: function, method, out, inplace
      result: broadcast(self, other, dtype=bool, strides=follow(self, other))
      dtypes: {"promote(self, other)": all}
    dispatch: {"CPU, CUDA": logical_and_kernel}
    derivatives: none
    doc: |
      Tell where both tensors are not 0. Shapes are broadcast.

      Example:
          >>> opsmith.logical_and(opsmith.tensor([0, 0, 2]), opsmith.tensor([0, 3, 3]))
          tensor([False, False,  True])

  - func: logical_or(Tensor self, Tensor other) -> Tensor
    <<: *logical
    dispatch: {"CPU, CUDA": logical_or_kernel}
    derivatives: none
    doc: |
      Tell where at least one of two tensors is not 0. Shapes are broadcast.

      Example:
          >>> opsmith.logical_or(opsmith.tensor([0, 0, 2]), opsmith.tensor([0, 3, 3]))
          tensor([False,  True,  True])

  - func: logical_xor(Tensor self, Tensor other) -> Tensor
    <<: *logical
    dispatch: {"CPU, CUDA": logical_xor_kernel}
    derivatives: none
    doc: |
      Tell where exactly one of two tensors is not 0. Shapes are broadcast.

      Example:
          >>> opsmith.logical_xor(opsmith.tensor([0, 0, 2]), opsmith.tensor([0, 3, 3]))
          tensor([False,  True, False])

  - func: logical_not(Tensor self) -> Tensor
    variants: function, method, out, inplace
    result: like(self, dtype=bool, strides=follow(self))
    dtypes: {promote(self): all}
    dispatch: {"CPU, CUDA": logical_not_kernel}
    derivatives: none
    doc: |
      Tell which elements are 0.

      Args:
          input: The values.

      Example:
          >>> opsmith.arange(2).logical_not()
          tensor([ True, False])

  - func: bitwise_and(TensorOrScalar self, TensorOrScalar other) -> Tensor
    <<: &bitwise
      variants: function, method, out, inplace
      result: broadcast(self, other, dtype=promote(self, other), strides=follow(self, other))
      dtypes: [bool, integer]
    operator: "&"
    dispatch: {"CPU, CUDA": bitwise_and_kernel}
    doc: |
      Keep the bits that both operands have.

      Shapes are broadcast and dtypes promoted.

      Example:
          >>> opsmith.arange(4) & 2
          tensor([0, 0, 2, 2])

  - func: bitwise_or(TensorOrScalar self, TensorOrScalar other) -> Tensor
    <<: *bitwise
    operator: "|"
    dispatch: {"CPU, CUDA": bitwise_or_kernel}
    doc: |
      Keep the bits that either operand has.

      Shapes are broadcast and dtypes promoted.

      Example:
          >>> opsmith.arange(4) | 2
          tensor([2, 3, 2, 3])

  - func: bitwise_xor(TensorOrScalar self, TensorOrScalar other) -> Tensor
    <<: *bitwise
    operator: "^"
    dispatch: {"CPU, CUDA": bitwise_xor_kernel}
    doc: |
      Keep the bits that exactly one operand has.

      Shapes are broadcast and dtypes promoted.

      Example:
          >>> opsmith.arange(4) ^ 2
          tensor([2, 3, 0, 1])

  - func: bitwise_not(Tensor self) -> Tensor
    <<: *bitwise
    result: like(self, dtype=promote(self), strides=follow(self))
    operator: "~"
    dispatch: {"CPU, CUDA": bitwise_not_kernel}
    doc: |
      Invert every bit of an integer, or negate a bool.

      Args:
          input: The values.

      Example:
          >>> ~opsmith.arange(2)
          tensor([-1, -2])

  - func: bitwise_left_shift(TensorOrScalar self, TensorOrScalar other) -> Tensor
    <<: *bitwise
    operator: "<<"
    dtypes: integer
    dispatch: {"CPU, CUDA": bitwise_left_shift_kernel}
    doc: |
      Shift the bits of `input` left by `other` places.

      Shapes are broadcast and dtypes promoted. A count that is negative, or not below the dtype's
      width, shifts every bit out.

      Example:
          >>> 1 << opsmith.arange(3)
          tensor([1, 2, 4])

  - func: bitwise_right_shift(TensorOrScalar self, TensorOrScalar other) -> Tensor
    <<: *bitwise
    operator: ">>"
    dtypes: integer
    dispatch: {"CPU, CUDA": bitwise_right_shift_kernel}
    doc: |
      Shift the bits of `input` right by `other` places, and keep its sign.

      Shapes are broadcast and dtypes promoted. A count that is negative, or not below the dtype's
      width, shifts every bit out.

      Example:
          >>> opsmith.tensor([8, -8]) >> 2
          tensor([ 2, -2])
