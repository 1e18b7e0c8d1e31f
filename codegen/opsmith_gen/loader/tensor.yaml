# The members of every library's own Tensor class. Their kernels are in csrc/kit/kinds/own.
# In an example, LIBRARY stands for the library's name.
ops:
  - func: __init__(Nested data, *, ScalarType? dtype=None) -> Tensor
    variants: constructor
    dispatch: {CompositeExplicitAutograd: construct}
    doc: |
      Build a tensor from a copy of nested sequences of numbers.

      Args:
          data: The elements. Sequences at the same depth must have the same length.
          dtype: The type of the elements. None means `float32`.

      Example:
          >>> LIBRARY.Tensor([[1, 2], [3, 4]])
          tensor([[1., 2.],
                  [3., 4.]])

  - func: shape(Tensor self) -> Size
    variants: property
    dispatch: {"CompositeExplicitAutograd, Sparse": get_shape}
    doc: The length of each dimension.

  - func: ndim(Tensor self) -> int
    variants: property
    dispatch: {"CompositeExplicitAutograd, Sparse": get_ndim}
    doc: The number of dimensions.

  - func: dtype(Tensor self) -> ScalarType
    variants: property
    dispatch: {"CompositeExplicitAutograd, Sparse": get_dtype}
    doc: The type of the elements.

  - func: device(Tensor self) -> Device
    variants: property
    dispatch: {"CompositeExplicitAutograd, Sparse": get_device}
    doc: The device that holds the elements.

  - func: tolist(Tensor self) -> Nested
    variants: method
    dispatch: {CompositeExplicitAutograd: to_list}
    doc: |
      Copy the elements into nested lists of Python numbers.

      Returns:
          One level of lists for each dimension, so a bare number if there is none.

      Example:
          >>> LIBRARY.Tensor([[1, 2]], dtype=LIBRARY.int64).tolist()
          [[1, 2]]

  - func: __bool__(Tensor self) -> bool
    variants: method
    dispatch: {CompositeExplicitAutograd: is_nonzero}
    doc: |
      Tell whether the only element differs from zero.

      Raises:
          ValueError: The tensor does not have exactly one element.

  - func: __int__(Tensor self) -> int
    variants: method
    dispatch: {CompositeExplicitAutograd: to_int}
    doc: |
      Give the only element as an int, without its fraction.

      Raises:
          ValueError: There is not exactly one element, or `int64` cannot hold it.

  - func: __float__(Tensor self) -> float
    variants: method
    dispatch: {CompositeExplicitAutograd: to_float}
    doc: |
      Give the only element as a float.

      Raises:
          ValueError: There is not exactly one element, or it is complex.

  - func: __repr__(Tensor self) -> str
    variants: method
    dispatch: {CompositeExplicitAutograd: format}
    doc: Show the elements, or those at the edges if there are more than 1000.

  - func: >-
      __dlpack__(Tensor self, *, int? stream=None, int[]? max_version=None,
      int[]? dl_device=None, bool? copy=None) -> DLPack
    variants: method
    dispatch: {CompositeExplicitAutograd: to_dlpack}
    doc: |
      Export the tensor to another library's `from_dlpack`.

      The memory is shared, with one exception. A tensor with a negative stride is exported as a
      copy, because some importers end the process when they meet one.

      Args:
          stream: The importer's stream, which is made to wait for the current one. -1 means none.
              It must be None for memory on the CPU.
          max_version: The newest DLPack version that the importer reads. Read-only memory needs
              1.0 or later.
          dl_device: The device that the importer wants. It must be the tensor's own.
          copy: True always copies, and False never does.

      Raises:
          BufferError: The tensor cannot be exported as asked.

  - func: __dlpack_device__(Tensor self) -> (int, int)
    variants: method
    dispatch: {CompositeExplicitAutograd: dlpack_device}
    doc: Give DLPack's code for the type of the device, and the device's index.
