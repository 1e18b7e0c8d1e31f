args:
  input: The first operand.
  other: The second operand.
  rtol: The tolerance, as a share of the magnitude of `other`.
  atol: A further tolerance, which is fixed.
  equal_nan: Whether two NaNs count as close.
ops:
  - func: eq(Tensor self, TensorOrScalar other) -> Tensor
    <<: &equality
      variants: function, method, out, inplace
      result: broadcast(self, other, dtype=bool, strides=follow(self, other))
      dtypes: &any {"promote(self, other)": all}
    operator: "=="
    dispatch: {"CPU, CUDA": eq_kernel}
    derivatives: none
    doc: |
      Tell where `input` equals `other`.

      Shapes are broadcast and dtypes promoted.

      Example:
          >>> opsmith.arange(3) == 1
          tensor([False,  True, False])

  - func: ne(Tensor self, TensorOrScalar other) -> Tensor
    <<: *equality
    operator: "!="
    dispatch: {"CPU, CUDA": ne_kernel}
    derivatives: none
    doc: |
      Tell where `input` differs from `other`.

      Shapes are broadcast and dtypes promoted.

      Example:
          >>> opsmith.arange(3) != 1
          tensor([ True, False,  True])

  - func: lt(Tensor self, TensorOrScalar other) -> Tensor
    <<: &order
      variants: function, method, out, inplace
      result: broadcast(self, other, dtype=bool, strides=follow(self, other))
      dtypes: {"promote(self, other)": [bool, integer, floating]}
    operator: "<"
    dispatch: {"CPU, CUDA": lt_kernel}
    derivatives: none
    doc: |
      Tell where `input` is less than `other`.

      Shapes are broadcast and dtypes promoted.

      Example:
          >>> opsmith.arange(3) < 1
          tensor([ True, False, False])

  - func: le(Tensor self, TensorOrScalar other) -> Tensor
    <<: *order
    operator: "<="
    dispatch: {"CPU, CUDA": le_kernel}
    derivatives: none
    doc: |
      Tell where `input` is at most `other`.

      Shapes are broadcast and dtypes promoted.

      Example:
          >>> opsmith.arange(3) <= 1
          tensor([ True,  True, False])

  - func: gt(Tensor self, TensorOrScalar other) -> Tensor
    <<: *order
    operator: ">"
    dispatch: {"CPU, CUDA": gt_kernel}
    derivatives: none
    doc: |
      Tell where `input` is greater than `other`.

      Shapes are broadcast and dtypes promoted.

      Example:
          >>> opsmith.arange(3) > 1
          tensor([False, False,  True])

  - func: ge(Tensor self, TensorOrScalar other) -> Tensor
    <<: *order
    operator: ">="
    dispatch: {"CPU, CUDA": ge_kernel}
    derivatives: none
    doc: |
      Tell where `input` is at least `other`.

      Shapes are broadcast and dtypes promoted.

      Example:
          >>> opsmith.arange(3) >= 1
          tensor([False,  True,  True])

  - func: isnan(Tensor self) -> Tensor
    <<: &test
      variants: function, method
      result: like(self, dtype=bool, strides=follow(self))
      dtypes: {promote(self): all}
    dispatch: {"CPU, CUDA": isnan_kernel}
    doc: |
      Tell which elements are NaN. A complex one is if either part is.

      Args:
          input: The values.

      Example:
          >>> opsmith.tensor([1, np.nan]).isnan()
          tensor([False,  True])

  - func: isinf(Tensor self) -> Tensor
    <<: *test
    dispatch: {"CPU, CUDA": isinf_kernel}
    doc: |
      Tell which elements are infinite. A complex one is if either part is.

      Args:
          input: The values.

      Example:
          >>> opsmith.tensor([1, -np.inf]).isinf()
          tensor([False,  True])

  - func: isfinite(Tensor self) -> Tensor
    <<: *test
    dispatch: {"CPU, CUDA": isfinite_kernel}
    doc: |
      Tell which elements are neither infinite nor NaN.

      Args:
          input: The values.

      Example:
          >>> opsmith.tensor([1, np.nan]).isfinite()
          tensor([ True, False])

  - func: >-
      isclose(Tensor self, Tensor other, float rtol=1e-05, float atol=1e-08,
      bool equal_nan=False) -> Tensor
    variants: function, method
    result: broadcast(self, other, dtype=bool, strides=follow(self, other))
    dtypes: *any
    dispatch: {"CPU, CUDA": isclose_kernel}
    doc: |
      Tell where two tensors are equal, or finite and within a tolerance of each other.

      Shapes are broadcast and dtypes promoted.

      Example:
          >>> opsmith.isclose(opsmith.tensor([1.0, 1.1]), opsmith.ones(2))
          tensor([ True, False])

  - func: >-
      allclose(Tensor self, Tensor other, float rtol=1e-05, float atol=1e-08,
      bool equal_nan=False) -> bool
    variants: function, method
    dtypes: *any
    doc: |
      Tell whether `isclose` holds for every element.

      Example:
          >>> opsmith.allclose(opsmith.tensor(0.1) * 3, opsmith.tensor(0.3))
          True

  - func: equal(Tensor self, Tensor other) -> bool
    variants: function, method
    dtypes: *any
    doc: |
      Tell whether two tensors have the same shape and equal elements, which NaNs are not.

      Example:
          >>> opsmith.equal(opsmith.ones(2), opsmith.ones(1, 2))
          False
