# The Python array API standard, version 2025.12. Each entry is another spelling of operators that exist.
args:
  x: The values.
  x1: The first operand.
  x2: The second operand.
ops:
  - func: array_api_abs(Tensor x, /) -> Tensor
    python_module: array_api
    equals: abs(x)
    doc: Take the magnitude of each element.

  - func: array_api_acos(Tensor x, /) -> Tensor
    python_module: array_api
    equals: acos(x)
    doc: Take the arc cosine of each element.

  - func: array_api_acosh(Tensor x, /) -> Tensor
    python_module: array_api
    equals: acosh(x)
    doc: Take the inverse hyperbolic cosine of each element.

  - func: array_api_asin(Tensor x, /) -> Tensor
    python_module: array_api
    equals: asin(x)
    doc: Take the arc sine of each element.

  - func: array_api_asinh(Tensor x, /) -> Tensor
    python_module: array_api
    equals: asinh(x)
    doc: Take the inverse hyperbolic sine of each element.

  - func: array_api_atan(Tensor x, /) -> Tensor
    python_module: array_api
    equals: atan(x)
    doc: Take the arc tangent of each element.

  - func: array_api_atanh(Tensor x, /) -> Tensor
    python_module: array_api
    equals: atanh(x)
    doc: Take the inverse hyperbolic tangent of each element.

  - func: array_api_bitwise_invert(Tensor x, /) -> Tensor
    python_module: array_api
    equals: bitwise_not(x)
    doc: Flip the bits of each element.

  - func: array_api_ceil(Tensor x, /) -> Tensor
    python_module: array_api
    equals: ceil(x)
    doc: Take the ceiling of each element.

  - func: array_api_conj(Tensor x, /) -> Tensor
    python_module: array_api
    equals: conj(x)
    doc: Take the complex conjugate of each element.

  - func: array_api_cos(Tensor x, /) -> Tensor
    python_module: array_api
    equals: cos(x)
    doc: Take the cosine of each element.

  - func: array_api_cosh(Tensor x, /) -> Tensor
    python_module: array_api
    equals: cosh(x)
    doc: Take the hyperbolic cosine of each element.

  - func: array_api_exp(Tensor x, /) -> Tensor
    python_module: array_api
    equals: exp(x)
    doc: Take the exponential of each element.

  - func: array_api_expm1(Tensor x, /) -> Tensor
    python_module: array_api
    equals: expm1(x)
    doc: Take the exponential, less 1, of each element.

  - func: array_api_floor(Tensor x, /) -> Tensor
    python_module: array_api
    equals: floor(x)
    doc: Take the floor of each element.

  - func: array_api_imag(Tensor x, /) -> Tensor
    python_module: array_api
    equals: imag(x)
    doc: Take the imaginary part of each element.

  - func: array_api_isfinite(Tensor x, /) -> Tensor
    python_module: array_api
    equals: isfinite(x)
    doc: Tell which elements are finite.

  - func: array_api_isinf(Tensor x, /) -> Tensor
    python_module: array_api
    equals: isinf(x)
    doc: Tell which elements are infinite.

  - func: array_api_isnan(Tensor x, /) -> Tensor
    python_module: array_api
    equals: isnan(x)
    doc: Tell which elements are NaN.

  - func: array_api_log(Tensor x, /) -> Tensor
    python_module: array_api
    equals: log(x)
    doc: Take the natural logarithm of each element.

  - func: array_api_log10(Tensor x, /) -> Tensor
    python_module: array_api
    equals: log10(x)
    doc: Take the logarithm to base 10 of each element.

  - func: array_api_log1p(Tensor x, /) -> Tensor
    python_module: array_api
    equals: log1p(x)
    doc: Take the logarithm of 1 plus each element.

  - func: array_api_log2(Tensor x, /) -> Tensor
    python_module: array_api
    equals: log2(x)
    doc: Take the logarithm to base 2 of each element.

  - func: array_api_logical_not(Tensor x, /) -> Tensor
    python_module: array_api
    equals: logical_not(x)
    doc: Tell which elements are false.

  - func: array_api_negative(Tensor x, /) -> Tensor
    python_module: array_api
    equals: neg(x)
    doc: Negate each element.

  - func: array_api_positive(Tensor x, /) -> Tensor
    python_module: array_api
    equals: positive(x)
    doc: Give the elements as they are.

  - func: array_api_real(Tensor x, /) -> Tensor
    python_module: array_api
    equals: real(x)
    doc: Take the real part of each element.

  - func: array_api_reciprocal(Tensor x, /) -> Tensor
    python_module: array_api
    equals: reciprocal(x)
    doc: Take the reciprocal of each element.

  - func: array_api_round(Tensor x, /) -> Tensor
    python_module: array_api
    equals: _standard.rounded(x)
    doc: Round each element, or each part of one, to the nearest whole number. A half goes to the even one.

  - func: array_api_sign(Tensor x, /) -> Tensor
    python_module: array_api
    equals: _standard.sign(x)
    doc: Divide each element by its magnitude, and leave 0 and NaN.

  - func: array_api_signbit(Tensor x, /) -> Tensor
    python_module: array_api
    equals: signbit(x)
    doc: Tell which elements have their sign bit set.

  - func: array_api_sin(Tensor x, /) -> Tensor
    python_module: array_api
    equals: sin(x)
    doc: Take the sine of each element.

  - func: array_api_sinh(Tensor x, /) -> Tensor
    python_module: array_api
    equals: sinh(x)
    doc: Take the hyperbolic sine of each element.

  - func: array_api_sqrt(Tensor x, /) -> Tensor
    python_module: array_api
    equals: sqrt(x)
    doc: Take the square root of each element.

  - func: array_api_square(Tensor x, /) -> Tensor
    python_module: array_api
    equals: square(x)
    doc: Take the square of each element.

  - func: array_api_tan(Tensor x, /) -> Tensor
    python_module: array_api
    equals: tan(x)
    doc: Take the tangent of each element.

  - func: array_api_tanh(Tensor x, /) -> Tensor
    python_module: array_api
    equals: tanh(x)
    doc: Take the hyperbolic tangent of each element.

  - func: array_api_trunc(Tensor x, /) -> Tensor
    python_module: array_api
    equals: trunc(x)
    doc: Take the whole part of each element.

  - func: array_api_add(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: add(*_standard.promoted(x1, x2))
    doc: Add the elements.

  - func: array_api_atan2(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: atan2(*_standard.promoted(x1, x2))
    doc: Give the angle of each point, whose ordinate is `x1`.

  - func: array_api_bitwise_and(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: bitwise_and(*_standard.promoted(x1, x2))
    doc: Keep the bits that both have.

  - func: array_api_bitwise_left_shift(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: bitwise_left_shift(*_standard.promoted(x1, x2))
    doc: Shift the bits of `x1` left by `x2` places.

  - func: array_api_bitwise_or(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: bitwise_or(*_standard.promoted(x1, x2))
    doc: Keep the bits that either has.

  - func: array_api_bitwise_right_shift(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: bitwise_right_shift(*_standard.promoted(x1, x2))
    doc: Shift the bits of `x1` right by `x2` places.

  - func: array_api_bitwise_xor(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: bitwise_xor(*_standard.promoted(x1, x2))
    doc: Keep the bits that only one has.

  - func: array_api_copysign(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: copysign(*_standard.promoted(x1, x2))
    doc: Give the magnitude of `x1` with the sign of `x2`.

  - func: array_api_divide(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: div(*_standard.promoted(x1, x2))
    doc: Divide the elements.

  - func: array_api_equal(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: eq(*_standard.promoted(x1, x2))
    doc: Tell where the elements are equal.

  - func: array_api_floor_divide(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: _standard.floor_quotient(*_standard.promoted(x1, x2))
    doc: Divide the elements, and round down.

  - func: array_api_greater(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: gt(*_standard.promoted(x1, x2))
    doc: Tell where `x1` is greater.

  - func: array_api_greater_equal(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: ge(*_standard.promoted(x1, x2))
    doc: Tell where `x1` is greater or equal.

  - func: array_api_hypot(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: hypot(*_standard.promoted(x1, x2))
    doc: Give the length of each point's hypotenuse.

  - func: array_api_less(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: lt(*_standard.promoted(x1, x2))
    doc: Tell where `x1` is less.

  - func: array_api_less_equal(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: le(*_standard.promoted(x1, x2))
    doc: Tell where `x1` is less or equal.

  - func: array_api_logaddexp(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: logaddexp(*_standard.promoted(x1, x2))
    doc: Take the logarithm of the sum of the exponentials.

  - func: array_api_logical_and(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: logical_and(*_standard.promoted(x1, x2))
    doc: Tell where both are true.

  - func: array_api_logical_or(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: logical_or(*_standard.promoted(x1, x2))
    doc: Tell where either is true.

  - func: array_api_logical_xor(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: logical_xor(*_standard.promoted(x1, x2))
    doc: Tell where only one is true.

  - func: array_api_maximum(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: maximum(*_standard.promoted(x1, x2))
    doc: Take the greater of each pair, or NaN.

  - func: array_api_minimum(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: minimum(*_standard.promoted(x1, x2))
    doc: Take the lesser of each pair, or NaN.

  - func: array_api_multiply(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: mul(*_standard.promoted(x1, x2))
    doc: Multiply the elements.

  - func: array_api_nextafter(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: nextafter(*_standard.promoted(x1, x2))
    doc: Give the number next to `x1` on the side of `x2`.

  - func: array_api_not_equal(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: ne(*_standard.promoted(x1, x2))
    doc: Tell where the elements differ.

  - func: array_api_pow(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: pow(*_standard.promoted(x1, x2))
    doc: Raise `x1` to the power `x2`.

  - func: array_api_remainder(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: remainder(*_standard.promoted(x1, x2))
    doc: Give what is left after dividing, with the sign of `x2`.

  - func: array_api_subtract(TensorOrScalar x1, TensorOrScalar x2, /) -> Tensor
    python_module: array_api
    equals: sub(*_standard.promoted(x1, x2))
    doc: Subtract `x2` from `x1`.

  - func: >-
      array_api_clip(Tensor x, /, TensorOrScalar? min=None, TensorOrScalar? max=None) -> Tensor
    python_module: array_api
    equals: _standard.clip(x, min, max)
    doc: |
      Keep each element within bounds. The result has the dtype of `x`.

      Args:
          min: The lower bound. None means none.
          max: The upper bound. None means none.
