args:
  input: Any tensor.
  dtype: A dtype.
constants:
  inf: {type: float, value: inf, doc: Positive infinity.}
  pi: {type: float, value: 3.141592653589793, doc: The ratio of a circle's circumference to its diameter.}
ops:
  - func: float(Tensor self) -> Tensor
    variants: method
    equals: self.to(float32)
    doc: |
      Convert the elements to `float32`, or give the tensor itself if it has that dtype.

      Example:
          >>> opsmith.ones(1, dtype=opsmith.int8).float().dtype
          opsmith.float32

  - func: double(Tensor self) -> Tensor
    variants: method
    equals: self.to(float64)
    doc: |
      Convert the elements to `float64`, or give the tensor itself if it has that dtype.

      Example:
          >>> opsmith.ones(1, dtype=opsmith.int8).double().dtype
          opsmith.float64

  - func: half(Tensor self) -> Tensor
    variants: method
    equals: self.to(float16)
    doc: |
      Convert the elements to `float16`, or give the tensor itself if it has that dtype.

      Example:
          >>> opsmith.ones(1, dtype=opsmith.int8).half().dtype
          opsmith.float16

  - func: long(Tensor self) -> Tensor
    variants: method
    equals: self.to(int64)
    doc: |
      Convert the elements to `int64`, or give the tensor itself if it has that dtype.

      Example:
          >>> opsmith.ones(1, dtype=opsmith.int8).long().dtype
          opsmith.int64

  - func: int(Tensor self) -> Tensor
    variants: method
    equals: self.to(int32)
    doc: |
      Convert the elements to `int32`, or give the tensor itself if it has that dtype.

      Example:
          >>> opsmith.ones(1, dtype=opsmith.int8).int().dtype
          opsmith.int32

  - func: bool(Tensor self) -> Tensor
    variants: method
    equals: self.to(bool)
    doc: |
      Convert the elements to `bool`, or give the tensor itself if it has that dtype.

      Example:
          >>> opsmith.ones(1, dtype=opsmith.int8).bool().dtype
          opsmith.bool

  - func: type_as(Tensor self, Tensor other) -> Tensor
    variants: method
    equals: self.to(other)
    doc: |
      Convert the tensor to the dtype and the device of another.

      Args:
          other: That tensor.

      Example:
          >>> opsmith.tensor([1.5]).type_as(opsmith.tensor(0))
          tensor([1])

  - func: nbytes(Tensor self) -> int
    variants: property
    equals: self.numel() * self.element_size()
    doc: |
      The bytes that the elements would take in a contiguous tensor.

  - func: is_tensor(object obj, /) -> bool
    equals: _dtypes.is_tensor(obj)
    doc: |
      Tell whether an object is a `Tensor`.

      Args:
          obj: Any object.

      Example:
          >>> opsmith.is_tensor(opsmith.ones(1)), opsmith.is_tensor([1])
          (True, False)

  - func: finfo(ScalarType? dtype=None, /) -> info.FloatInfo
    equals: _dtypes.float_info(dtype)
    doc: |
      Give the limits of a floating-point dtype, or those of a complex one's parts.

      Args:
          dtype: None means the default dtype.

      Example:
          >>> opsmith.finfo(opsmith.float16).max
          65504.0

  - func: iinfo(ScalarType dtype, /) -> info.IntInfo
    equals: _dtypes.int_info(dtype)
    doc: |
      Give the limits of an integer dtype.

      Example:
          >>> opsmith.iinfo(opsmith.int8).min
          -128

  - func: promote_types(ScalarType type1, ScalarType type2) -> ScalarType
    equals: cat([empty(0, dtype=type1), empty(0, dtype=type2)]).dtype
    doc: |
      Give the dtype to which two others are promoted.

      Args:
          type1: One dtype.
          type2: The other.

      Example:
          >>> opsmith.promote_types(opsmith.uint8, opsmith.int8)
          opsmith.int16

  - func: result_type(TensorOrScalar tensor, TensorOrScalar other) -> ScalarType
    equals: mul(_dtypes.hollow(tensor), _dtypes.hollow(other)).dtype
    doc: |
      Give the dtype of an arithmetic operation on two operands.

      Args:
          tensor: One operand.
          other: The other.

      Example:
          >>> opsmith.result_type(opsmith.tensor([1]), 0.5)
          opsmith.float32

  - func: can_cast(ScalarType from_, ScalarType to) -> bool
    equals: _dtypes.rank(from_) <= _dtypes.rank(to)
    doc: |
      Tell whether a result may be written to an `out=` of another dtype.

      Args:
          from_: The result's dtype.
          to: That of `out`.

      Example:
          >>> opsmith.can_cast(opsmith.float32, opsmith.int64)
          False
