args:
  input: The first operand.
  other: The second operand.
ops:
  - func: hypot(Tensor self, Tensor other) -> Tensor
    <<: &pair
      variants: function, method, out, inplace
      result: >-
        broadcast(self, other, dtype=floating(promote(self, other)), strides=follow(self, other))
      dtypes: floating
    dispatch: {"CPU, CUDA": hypot_kernel}
    derivatives:
      self: _backward.divided(grad * self, result)
      other: _backward.divided(grad * other, result)
    doc: |
      Give the length of each point's hypotenuse, without overflow on the way.

      Example:
          >>> opsmith.hypot(opsmith.tensor(3), opsmith.tensor(4))
          tensor(5.)

  - func: logaddexp(Tensor self, Tensor other) -> Tensor
    <<: *pair
    variants: function, method, out
    dispatch: {"CPU, CUDA": logaddexp_kernel}
    derivatives:
      self: grad * (self - other).sigmoid()
      other: grad * (other - self).sigmoid()
    doc: |
      Give `log(exp(input) + exp(other))`, without overflow on the way.

      Example:
          >>> opsmith.logaddexp(opsmith.tensor(200), opsmith.tensor(200))
          tensor(200.6931)

  - func: copysign(Tensor self, TensorOrScalar other) -> Tensor
    <<: *pair
    dispatch: {"CPU, CUDA": copysign_kernel}
    derivatives:
      self: grad * self.sign() * result.sign()
      other: none
    doc: |
      Give the magnitude of `input` with the sign of `other`, which -0.0 and NaN have too.

      Example:
          >>> opsmith.tensor([1, -2]).copysign(-0.0)
          tensor([-1., -2.])

  - func: nextafter(Tensor self, Tensor other) -> Tensor
    <<: *pair
    dispatch: {"CPU, CUDA": nextafter_kernel}
    dtypes: [float32, float64]
    derivatives: {self: grad, other: none}
    doc: |
      Give the number next to each element, on the side of `other`.

      Example:
          >>> opsmith.tensor(1.0).nextafter(opsmith.tensor(2.0)) - 1
          tensor(1.1921e-07)

  - func: signbit(Tensor self) -> Tensor
    variants: function, method, out
    result: like(self, dtype=bool, strides=follow(self))
    dtypes: {floating(self.dtype): floating}
    dispatch: {"CPU, CUDA": signbit_kernel}
    doc: |
      Tell which elements have their sign bit set, as -0.0 has.

      Args:
          input: The values.

      Example:
          >>> opsmith.tensor([0.0, -0.0]).signbit()
          tensor([False,  True])
