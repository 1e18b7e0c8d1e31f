ops:
  - func: from_numpy(ndarray(a) array, /) -> Tensor(a)
    dispatch: {CompositeExplicitAutograd: share}
    doc: |
      View a NumPy array as a tensor, without a copy.

      The tensor keeps the array alive, and is read-only if the array is.

      Args:
          array: An array with any strides, in the machine's byte order.

      Example:
          >>> array = np.zeros(2)
          >>> t = opsmith.from_numpy(array)
          >>> array[0] = 7
          >>> t
          tensor([7., 0.], dtype=opsmith.float64)

  - func: numpy(Tensor(a) self) -> ndarray(a)
    variants: method
    dispatch: {CompositeExplicitAutograd: to_numpy}
    doc: |
      View the tensor as a NumPy array, without a copy.

      Raises:
          ValueError: The dtype is `bfloat16`, which NumPy lacks.

      Example:
          >>> opsmith.ones(2).numpy()
          array([1., 1.], dtype=float32)

  - func: from_dlpack(DLPack(a) source, /) -> Tensor(a)
    dispatch: {CompositeExplicitAutograd: share}
    doc: |
      View another library's array as a tensor, without a copy.

      The tensor keeps the memory alive, and is read-only if the source says that it is.

      Args:
          source: An array on the CPU that has a `__dlpack__` method.

      Example:
          >>> opsmith.from_dlpack(np.arange(3)[::-1])
          tensor([2, 1, 0])

  - func: __opsmith_array__(Tensor self) -> DLPack
    variants: method
    dispatch: {CPU: lend}
    doc: |
      Lend the tensor to a library with `opsmith` among its `arrays`.

      Returns:
          A versioned DLPack capsule that shares the tensor's memory, whatever its strides.
