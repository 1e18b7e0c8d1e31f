args:
  input: The values. Integers and bools are taken as the default dtype.
ops:
  - func: reciprocal(Tensor self) -> Tensor
    <<: &maths
      variants: function, method, out, inplace, inplace_function
      result: like(self, dtype=floating(self.dtype), strides=follow(self))
      dtypes: [floating, complex]
    dispatch: {"CPU, CUDA": reciprocal_kernel}
    derivatives: {self: -grad * (result * result).conj()}
    doc: |
      Divide 1 by each element.

      Example:
          >>> opsmith.tensor([2, 4]).reciprocal()
          tensor([0.5000, 0.2500])

  - func: sqrt(Tensor self) -> Tensor
    <<: *maths
    dispatch: {"CPU, CUDA": sqrt_kernel}
    derivatives: {self: grad / (2 * result.conj())}
    doc: |
      Take the square root of each element.

      Example:
          >>> opsmith.tensor([4, 9]).sqrt()
          tensor([2., 3.])

  - func: rsqrt(Tensor self) -> Tensor
    <<: *maths
    dispatch: {"CPU, CUDA": rsqrt_kernel}
    derivatives: {self: -0.5 * grad * (result * result * result).conj()}
    doc: |
      Divide 1 by the square root of each element.

      Example:
          >>> opsmith.tensor([4, 16]).rsqrt()
          tensor([0.5000, 0.2500])

  - func: exp(Tensor self) -> Tensor
    <<: *maths
    dispatch: {"CPU, CUDA": exp_kernel}
    derivatives: {self: grad * result.conj()}
    doc: |
      Raise e to each element.

      Example:
          >>> opsmith.arange(2).exp()
          tensor([1.0000, 2.7183])

  - func: expm1(Tensor self) -> Tensor
    <<: *maths
    dispatch: {"CPU, CUDA": expm1_kernel}
    derivatives: {self: grad * (result.conj() + 1)}
    doc: |
      Give `exp(x) - 1` for each element, without the loss of digits near 0.

      Example:
          >>> opsmith.tensor(1e-10).expm1()
          tensor(1.0000e-10)

  - func: log(Tensor self) -> Tensor
    <<: *maths
    dispatch: {"CPU, CUDA": log_kernel}
    derivatives: {self: grad / self.conj()}
    doc: |
      Take the natural logarithm of each element.

      Example:
          >>> opsmith.tensor([1, 10]).log()
          tensor([0.0000, 2.3026])

  - func: log1p(Tensor self) -> Tensor
    <<: *maths
    dispatch: {"CPU, CUDA": log1p_kernel}
    derivatives: {self: grad / (self.conj() + 1)}
    doc: |
      Give `log(1 + x)` for each element, without the loss of digits near 0.

      Example:
          >>> opsmith.tensor(1e-10).log1p()
          tensor(1.0000e-10)

  - func: log2(Tensor self) -> Tensor
    <<: *maths
    dispatch: {"CPU, CUDA": log2_kernel}
    derivatives: {self: grad / (self.conj() * 0.6931471805599453)}
    doc: |
      Take the logarithm to base 2 of each element.

      Example:
          >>> opsmith.tensor([1, 8]).log2()
          tensor([0., 3.])

  - func: sin(Tensor self) -> Tensor
    <<: *maths
    dispatch: {"CPU, CUDA": sin_kernel}
    derivatives: {self: grad * self.cos().conj()}
    doc: |
      Take the sine of each element, which is in radians.

      Example:
          >>> opsmith.arange(2).sin()
          tensor([0.0000, 0.8415])

  - func: cos(Tensor self) -> Tensor
    <<: *maths
    dispatch: {"CPU, CUDA": cos_kernel}
    derivatives: {self: -grad * self.sin().conj()}
    doc: |
      Take the cosine of each element, which is in radians.

      Example:
          >>> opsmith.arange(2).cos()
          tensor([1.0000, 0.5403])

  - func: tan(Tensor self) -> Tensor
    <<: *maths
    dispatch: {"CPU, CUDA": tan_kernel}
    derivatives: {self: grad * (1 + result * result).conj()}
    doc: |
      Take the tangent of each element, which is in radians.

      Example:
          >>> opsmith.arange(2).tan()
          tensor([0.0000, 1.5574])

  - func: atan(Tensor self) -> Tensor
    <<: *maths
    dispatch: {"CPU, CUDA": atan_kernel}
    derivatives: {self: grad / (1 + self * self).conj()}
    doc: |
      Take the inverse tangent of each element, in radians.

      Example:
          >>> opsmith.arange(2).atan()
          tensor([0.0000, 0.7854])

  - func: tanh(Tensor self) -> Tensor
    <<: *maths
    dispatch: {"CPU, CUDA": tanh_kernel}
    derivatives: {self: grad * (1 - result * result).conj()}
    doc: |
      Take the hyperbolic tangent of each element.

      Example:
          >>> opsmith.arange(2).tanh()
          tensor([0.0000, 0.7616])

  - func: erf(Tensor self) -> Tensor
    <<: *maths
    dtypes: floating
    dispatch: {"CPU, CUDA": erf_kernel}
    derivatives: {self: grad * (-self * self).exp() * 1.1283791670955126}
    doc: |
      Take the error function of each element.

      Example:
          >>> opsmith.arange(2).erf()
          tensor([0.0000, 0.8427])

  - func: sigmoid(Tensor self) -> Tensor
    <<: *maths
    dispatch: {"CPU, CUDA": sigmoid_kernel}
    derivatives: {self: grad * (result * (1 - result)).conj()}
    doc: |
      Give `1 / (1 + exp(-x))` for each element.

      Example:
          >>> opsmith.arange(2).sigmoid()
          tensor([0.5000, 0.7311])

  - func: log10(Tensor self) -> Tensor
    <<: *maths
    dispatch: {"CPU, CUDA": log10_kernel}
    derivatives:
      self: grad / (self.conj() * 2.302585092994046)
    doc: |
      Take the logarithm to base 10 of each element.

      Example:
          >>> opsmith.tensor([1, 100]).log10()
          tensor([0., 2.])

  - func: asin(Tensor self) -> Tensor
    <<: *maths
    dispatch: {"CPU, CUDA": asin_kernel}
    derivatives:
      self: grad * (1 - self * self).rsqrt().conj()
    doc: |
      Take the arc sine of each element.

      Example:
          >>> opsmith.tensor([0, 1]).asin()
          tensor([0.0000, 1.5708])

  - func: acos(Tensor self) -> Tensor
    <<: *maths
    dispatch: {"CPU, CUDA": acos_kernel}
    derivatives:
      self: -grad * (1 - self * self).rsqrt().conj()
    doc: |
      Take the arc cosine of each element.

      Example:
          >>> opsmith.tensor([0, 1]).acos()
          tensor([1.5708, 0.0000])

  - func: sinh(Tensor self) -> Tensor
    <<: *maths
    dispatch: {"CPU, CUDA": sinh_kernel}
    derivatives:
      self: grad * self.cosh().conj()
    doc: |
      Take the hyperbolic sine of each element.

      Example:
          >>> opsmith.tensor([0, 1]).sinh()
          tensor([0.0000, 1.1752])

  - func: cosh(Tensor self) -> Tensor
    <<: *maths
    dispatch: {"CPU, CUDA": cosh_kernel}
    derivatives:
      self: grad * self.sinh().conj()
    doc: |
      Take the hyperbolic cosine of each element.

      Example:
          >>> opsmith.tensor([0, 1]).cosh()
          tensor([1.0000, 1.5431])

  - func: asinh(Tensor self) -> Tensor
    <<: *maths
    dispatch: {"CPU, CUDA": asinh_kernel}
    derivatives:
      self: grad * (1 + self * self).rsqrt().conj()
    doc: |
      Take the inverse hyperbolic sine of each element.

      Example:
          >>> opsmith.tensor([0, 1]).asinh()
          tensor([0.0000, 0.8814])

  - func: acosh(Tensor self) -> Tensor
    <<: *maths
    dispatch: {"CPU, CUDA": acosh_kernel}
    derivatives:
      self: grad * ((self - 1).rsqrt() * (self + 1).rsqrt()).conj()
    doc: |
      Take the inverse hyperbolic cosine of each element.

      Example:
          >>> opsmith.tensor([1, 2]).acosh()
          tensor([0.0000, 1.3170])

  - func: atanh(Tensor self) -> Tensor
    <<: *maths
    dispatch: {"CPU, CUDA": atanh_kernel}
    derivatives:
      self: grad / (1 - self * self).conj()
    doc: |
      Take the inverse hyperbolic tangent of each element.

      Example:
          >>> opsmith.tensor([0, 0.5]).atanh()
          tensor([0.0000, 0.5493])
