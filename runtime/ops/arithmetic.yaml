args:
  input: The first operand.
  other: The second operand.
ops:
  - func: add(TensorOrScalar self, TensorOrScalar other, *, Scalar alpha=1) -> Tensor
    <<: &binary
      variants: function, method, out, inplace
      result: broadcast(self, other, dtype=promote(self, other), strides=follow(self, other))
    operator: "+"
    dtypes: all
    dispatch: {"CPU, CUDA": add_kernel, Sparse: add_sparse}
    derivatives:
      self: grad
      other: _backward.scaled(grad, alpha)
    doc: |
      Add two tensors, or a tensor and a number, element by element.

      Shapes are broadcast and dtypes promoted. Integers wrap around, and bools are joined by "or".

      Args:
          alpha: A factor for `other`. It must be an integer if the result is, and real if the
              result is.

      Example:
          >>> t = opsmith.Tensor([1, 2])
          >>> opsmith.add(t, t, alpha=10)
          tensor([11., 22.])
          >>> 0.5 + t
          tensor([1.5000, 2.5000])

  - func: sub(TensorOrScalar self, TensorOrScalar other, *, Scalar alpha=1) -> Tensor
    <<: *binary
    operator: "-"
    dtypes: &numbers [integer, floating, complex]
    dispatch: {"CPU, CUDA": sub_kernel, Sparse: sub_sparse}
    derivatives:
      self: grad
      other: _backward.scaled(grad, -alpha)
    doc: |
      Subtract `other` from `input`, element by element.

      Shapes are broadcast and dtypes promoted. Integers wrap around.

      Args:
          alpha: A factor for `other`, as in `add`.

      Example:
          >>> 1 - opsmith.arange(3)
          tensor([ 1,  0, -1])

  - func: mul(TensorOrScalar self, TensorOrScalar other) -> Tensor
    <<: *binary
    operator: "*"
    dtypes: all
    dispatch: {"CPU, CUDA": mul_kernel, Sparse: mul_sparse}
    derivatives:
      self: _backward.scaled(grad, other)
      other: _backward.scaled(grad, self)
    doc: |
      Multiply two tensors, or a tensor and a number, element by element.

      Shapes are broadcast and dtypes promoted. Integers wrap around, and bools are joined by "and".

      Example:
          >>> opsmith.Tensor([[1], [2]]) * opsmith.Tensor([1, 10])
          tensor([[ 1., 10.],
                  [ 2., 20.]])

  - func: div(TensorOrScalar self, TensorOrScalar other, *, None rounding_mode=None) -> Tensor
    <<: &inexact
      variants: function, method, out, inplace
      result: >-
        broadcast(self, other, dtype=floating(promote(self, other)), strides=follow(self, other))
    operator: "/"
    dtypes: [floating, complex]
    dispatch: {"CPU, CUDA": div_kernel, Sparse: div_sparse}
    derivatives: {self: grad / _backward.conj(other), other: -grad * (self / other / other).conj()}
    doc: |
      Divide `input` by `other`, element by element.

      Shapes are broadcast and dtypes promoted. Without rounding, integers give the default dtype.

      Args:
          rounding_mode: `trunc` rounds the quotient towards 0, and `floor` downwards.

      Raises:
          ValueError: An integer is divided by 0 with rounding. Nothing is written then.

      Example:
          >>> t = opsmith.tensor([7, -7])
          >>> t / 2
          tensor([ 3.5000, -3.5000])
          >>> t.div(2, rounding_mode="trunc")
          tensor([ 3, -3])
  - func: div.rounded(TensorOrScalar self, TensorOrScalar other, *, str rounding_mode) -> Tensor
    <<: *binary
    choices: {rounding_mode: [trunc, floor]}
    dtypes: &reals [integer, floating]
    dispatch: {"CPU, CUDA": div_rounded_kernel}
    derivatives: {self: zeros_like(grad), other: zeros_like(grad)}

  - func: floor_divide(TensorOrScalar self, TensorOrScalar other) -> Tensor
    <<: *binary
    operator: "//"
    dtypes: *reals
    dispatch: {"CPU, CUDA": floor_divide_kernel}
    derivatives: {self: zeros_like(grad), other: zeros_like(grad)}
    doc: |
      Divide and round downwards, element by element, as Python's `//` does.

      Shapes are broadcast and dtypes promoted.

      Raises:
          ValueError: An integer is divided by 0. Nothing is written then.

      Example:
          >>> opsmith.tensor([7, -7]) // 2
          tensor([ 3, -4])

  - func: remainder(TensorOrScalar self, TensorOrScalar other) -> Tensor
    <<: *binary
    operator: "%"
    dtypes: *reals
    dispatch: {"CPU, CUDA": remainder_kernel}
    derivatives: {self: grad, other: -grad * (self // other)}
    doc: |
      Give what `floor_divide` leaves over, which has the sign of `other`, as with Python's `%`.

      Shapes are broadcast and dtypes promoted.

      Raises:
          ValueError: An integer is divided by 0. Nothing is written then.

      Example:
          >>> opsmith.tensor([7, -7]) % 3
          tensor([1, 2])

  - func: pow(TensorOrScalar self, TensorOrScalar exponent) -> Tensor
    variants: function, method, out, inplace
    result: >-
      broadcast(self, exponent, dtype=promote(self, exponent), strides=follow(self, exponent))
    operator: "**"
    dtypes: *numbers
    dispatch: {"CPU, CUDA": pow_kernel}
    derivatives:
      self: _backward.of_base(grad, self, exponent)
      exponent: _backward.of_exponent(grad, self, exponent, result)
    doc: |
      Raise `input` to a power, element by element.

      Shapes are broadcast and dtypes promoted. An integer to a negative power in a tensor is
      rounded towards 0.

      Args:
          input: The base.
          exponent: The power.

      Raises:
          ValueError: Integers are raised to a negative Python int.

      Example:
          >>> 2 ** opsmith.arange(4)
          tensor([1, 2, 4, 8])

  - func: atan2(Tensor self, Tensor other) -> Tensor
    <<: *inexact
    dtypes: floating
    dispatch: {"CPU, CUDA": atan2_kernel}
    derivatives:
      self: _backward.divided(grad * other, self * self + other * other)
      other: _backward.divided(-grad * self, self * self + other * other)
    doc: |
      Give the angle of each point, from -pi to pi.

      Shapes are broadcast and dtypes promoted.

      Args:
          input: The vertical coordinates.
          other: The horizontal coordinates.

      Example:
          >>> opsmith.atan2(opsmith.tensor(1), opsmith.tensor(-1))
          tensor(2.3562)

  - func: minimum(Tensor self, Tensor other) -> Tensor
    <<: &extreme
      variants: function, method, out
      result: broadcast(self, other, dtype=promote(self, other), strides=follow(self, other))
      dtypes: &ordered [bool, integer, floating]
    dispatch: {"CPU, CUDA": minimum_kernel}
    derivatives:
      self: _backward.of_extreme(grad, self > other, self == other)
      other: _backward.of_extreme(grad, self < other, self == other)
    doc: |
      Take the lesser of two tensors, element by element. It is NaN where either is.

      Shapes are broadcast and dtypes promoted.

      Example:
          >>> opsmith.minimum(opsmith.arange(3), opsmith.tensor(1))
          tensor([0, 1, 1])

  - func: maximum(Tensor self, Tensor other) -> Tensor
    <<: *extreme
    dispatch: {"CPU, CUDA": maximum_kernel}
    derivatives:
      self: _backward.of_extreme(grad, self < other, self == other)
      other: _backward.of_extreme(grad, self > other, self == other)
    doc: |
      Take the greater of two tensors, element by element. It is NaN where either is.

      Shapes are broadcast and dtypes promoted.

      Example:
          >>> opsmith.maximum(opsmith.arange(3), opsmith.tensor(1))
          tensor([1, 1, 2])

  - func: clamp(Tensor self, TensorOrScalar? min=None, TensorOrScalar? max=None) -> Tensor
    variants: function, method, out, inplace, inplace_function
    result: {shape: clamp_shape, dtype: "promote(self, min, max)", strides: clamp_strides}
    dtypes: *ordered
    dispatch: {"CPU, CUDA": clamp_kernel}
    derivatives:
      self: _backward.of_clamped(grad, self, min, max)
      min: where(self < min if max is None else (self < min) & (min < max), grad, 0)
      max: where(self > max if min is None else (self > max) | (max < min), grad, 0)
    doc: |
      Bring each element within bounds, of which there must be at least one.

      Shapes are broadcast and dtypes promoted. Where the bounds cross, `max` wins. The result is
      NaN where any of the three is.

      Args:
          input: The values.
          min: The lower bound. None means none.
          max: The upper bound. None means none.

      Example:
          >>> opsmith.arange(5).clamp(1, 3)
          tensor([1, 1, 2, 3, 3])

  - func: lerp(Tensor self, Tensor end, TensorOrScalar weight) -> Tensor
    variants: function, method, out, inplace
    result: >-
      broadcast(self, end, weight, dtype=promote(self, end, weight),
      strides=follow(self, end, weight))
    dtypes: [floating, complex]
    dispatch: {"CPU, CUDA": lerp_kernel}
    derivatives:
      self: _backward.scaled(grad, 1 - weight)
      end: _backward.scaled(grad, weight)
      weight: grad * (end - self).conj()
    doc: |
      Go part of the way from `input` to `end`, element by element.

      Shapes are broadcast and dtypes promoted.

      Args:
          input: The values at the weight 0.
          end: The values at the weight 1.
          weight: How far to go.

      Example:
          >>> opsmith.lerp(opsmith.zeros(2), opsmith.tensor([2.0, 4.0]), 0.5)
          tensor([1., 2.])
