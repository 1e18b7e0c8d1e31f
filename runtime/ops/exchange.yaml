ops:
  - func: numpy(Tensor(a) self, *, bool force=False) -> ndarray(a)
    variants: method
    dispatch: {CompositeExplicitAutograd: to_numpy}
    doc: |
      View the tensor as a NumPy array, without a copy.

      Args:
          force: Detaches a tensor that requires grad, and copies one on another device to the CPU.

      Raises:
          ValueError: The dtype is `bfloat16`, which NumPy lacks, or the tensor requires grad.

      Example:
          >>> opsmith.ones(2).numpy()
          array([1., 1.], dtype=float32)

  - func: __array__(Tensor self, object dtype=None, bool? copy=None) -> ndarray
    variants: method
    dispatch: {Python: _protocols.to_array}
    doc: |
      Give the tensor to NumPy, without a copy unless one is asked for or needed.

      Args:
          dtype: The NumPy dtype that is wanted. None means the tensor's own.
          copy: True always copies, and False never does.

      Example:
          >>> np.asarray(opsmith.ones(2), dtype=int)
          array([1, 1])

  - func: item(Tensor self) -> Scalar
    variants: method
    doc: |
      Give the only element as a Python number.

      Raises:
          ValueError: The tensor does not have exactly one element.

      Example:
          >>> opsmith.tensor([[1j]]).item()
          1j

  - func: __index__(Tensor self) -> int
    variants: method
    dispatch: {Python: _protocols.to_index}
    doc: |
      Give the element of an integer tensor without dimensions, where Python wants an index.

      Example:
          >>> "ab"[opsmith.tensor(1)]
          'b'

  - func: __complex__(Tensor self) -> Scalar
    variants: method
    dispatch: {Python: _protocols.to_complex}
    doc: |
      Give the only element as a complex number.

      Example:
          >>> complex(opsmith.tensor(2))
          (2+0j)

  - func: __format__(Tensor self, str format_spec, /) -> str
    variants: method
    dispatch: {Python: _protocols.format_tensor}
    doc: |
      Format a tensor without dimensions as its element, and any other as its repr.

      Args:
          format_spec: What follows the colon in an f-string.

      Example:
          >>> f"{opsmith.tensor(0.5):.2f}"
          '0.50'

  - func: __iter__(Tensor self) -> Iterator
    variants: method
    dispatch: {Python: _protocols.iterate}
    doc: |
      Give a view for each index of the first dimension, one at a time.

      Raises:
          ValueError: The tensor has no dimensions. The error is a `TypeError` too.

      Example:
          >>> list(opsmith.arange(2))
          [tensor(0), tensor(1)]

  - func: __contains__(Tensor self, TensorOrScalar element) -> bool
    variants: method
    dtypes: {"promote(self, element)": all}
    dispatch: {CompositeExplicitAutograd: contains}
    doc: |
      Tell whether any element equals a number, or its counterpart in another tensor.

      Args:
          element: What to look for.

      Example:
          >>> 2 in opsmith.arange(3)
          True

  - func: __copy__(Tensor self) -> Tensor
    variants: method
    dispatch: {Python: _pickling.shallow_copy}
    doc: |
      Give another object of the same class, with the same attributes and the same memory.

      Example:
          >>> import copy
          >>> t = opsmith.zeros(1)
          >>> _ = copy.copy(t).fill_(1)
          >>> t
          tensor([1.])

  - func: __reduce_ex__(Tensor self, object protocol, /) -> object[]
    variants: method
    dispatch: {Python: _pickling.reduce}
    doc: |
      Describe the tensor to `pickle` and `copy.deepcopy`.

      The class, the attributes, the elements, the order of the dimensions in memory, `grad` and
      `requires_grad` are kept. The copy is a leaf without hooks, and a view stores only its own
      elements. From protocol 5, the elements can travel out of band.

      Args:
          protocol: The version of the pickle protocol.

      Example:
          >>> import pickle
          >>> pickle.loads(pickle.dumps(opsmith.arange(3)))
          tensor([0, 1, 2])

  - func: __opsmith_array__(Tensor self) -> DLPack
    variants: method
    dispatch: {CompositeExplicitAutograd: lend}
    doc: |
      Lend the tensor to a library with `opsmith` among its `arrays`.

      Returns:
          A versioned DLPack capsule that shares the tensor's memory, whatever its strides.

      Example:
          >>> type(opsmith.ones(1).__opsmith_array__()).__name__
          'PyCapsule'
