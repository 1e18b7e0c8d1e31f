ops:
  - func: add(Tensor self, TensorOrScalar other, *, Scalar alpha=1) -> Tensor
    variants: function, method, out, inplace
    operator: "+"
    dtypes: all
    result: broadcast(self, other, dtype=promote(self, other))
    dispatch: {CPU: add_cpu}
    doc: |
      Add two tensors, or a tensor and a number, element by element.

      Shapes are broadcast and dtypes promoted. Integers wrap around, and bools are joined by "or".

      Args:
          input: The first term.
          other: The second term.
          alpha: A factor for `other`. It must be an integer if the result is, and real if the
              result is.

      Example:
          >>> t = opsmith.Tensor([1, 2])
          >>> opsmith.add(t, t, alpha=10)
          tensor([11., 22.])
          >>> 0.5 + t
          tensor([1.5000, 2.5000])

  - func: mul(Tensor self, TensorOrScalar other) -> Tensor
    variants: function, method, out, inplace
    operator: "*"
    dtypes: all
    result: broadcast(self, other, dtype=promote(self, other))
    dispatch: {CPU: mul_cpu}
    doc: |
      Multiply two tensors, or a tensor and a number, element by element.

      Shapes are broadcast and dtypes promoted. Integers wrap around, and bools are joined by "and".

      Args:
          input: The first factor.
          other: The second factor.

      Example:
          >>> opsmith.Tensor([[1], [2]]) * opsmith.Tensor([1, 10])
          tensor([[ 1., 10.],
                  [ 2., 20.]])
