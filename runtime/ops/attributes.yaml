library: opsmith
arrays: [own]
doc: A small tensor library whose bindings, stubs and pages all come from its declarations.
args:
  input: Any tensor.
ops:
  # Overloads that take different calls are tried as declared, so the commoner one comes first.
  - func: size.int(Tensor self, int dim) -> int
    variants: method
    dispatch: {Sparse: size_int}
    doc: |
      Give the length of one dimension.

      Args:
          dim: The dimension to measure, counted from the end if negative.

      Example:
          >>> opsmith.zeros(2, 3).size(-1)
          3

  - func: size(Tensor self, None dim=None) -> Size
    variants: method
    dispatch: {Sparse: size}
    doc: |
      Give the length of every dimension.

      Args:
          dim: None, or left out.

      Example:
          >>> opsmith.zeros(2, 3).size()
          opsmith.Size([2, 3])

  - func: stride.int(Tensor self, int dim) -> int
    variants: method
    dispatch: {Sparse: stride_int_sparse}
    layouts: [strided]
    doc: |
      Give the step from one element to the next, along one dimension.

      Steps are counted in elements, not in bytes.

      Args:
          dim: The dimension to step along, counted from the end if negative.

      Example:
          >>> opsmith.zeros(2, 3).stride(0)
          3

  - func: stride(Tensor self, None dim=None) -> int[]
    variants: method
    dispatch: {Sparse: stride_sparse}
    layouts: [strided]
    doc: |
      Give the step from one element to the next, along every dimension.

      Steps are counted in elements, not in bytes.

      Args:
          dim: None, or left out.

      Example:
          >>> opsmith.zeros(2, 3).stride()
          (3, 1)

  - func: dim(Tensor self) -> int
    variants: method
    dispatch: {Sparse: dim}
    doc: |
      Give the number of dimensions.

      Example:
          >>> opsmith.zeros(2, 3).dim()
          2

  - func: numel(Tensor self) -> int
    variants: function, method
    dispatch: {Sparse: numel}
    doc: |
      Give the number of elements.

      Example:
          >>> opsmith.zeros(2, 3).numel()
          6

  - func: __len__(Tensor self) -> int
    variants: method
    dispatch: {CompositeExplicitAutograd: length, Sparse: length}
    doc: |
      Give the length of the first dimension.

      Raises:
          ValueError: The tensor has no dimensions. The error is a `TypeError` too.

      Example:
          >>> len(opsmith.zeros(2, 3))
          2

  - func: element_size(Tensor self) -> int
    variants: method
    dispatch: {Sparse: element_size}
    doc: |
      Give the number of bytes in one element.

      Example:
          >>> opsmith.zeros(2, dtype=opsmith.int16).element_size()
          2

  - func: storage_offset(Tensor self) -> int
    variants: method
    doc: |
      Tell how many elements of the tensor's memory lie before its first.

      Example:
          >>> opsmith.zeros(2, 3)[1].storage_offset()
          3

  - func: data_ptr(Tensor self) -> int
    variants: method
    doc: |
      Give the address of the first element.

      It changes when a write ends the sharing that `lazy_clone` began. Code that writes to the
      memory should therefore take it from an export, such as `numpy`.

      Example:
          >>> t = opsmith.zeros(2)
          >>> t[1:].data_ptr() - t.data_ptr()
          4

  - func: is_floating_point(Tensor self) -> bool
    variants: function, method
    dispatch: {Sparse: is_floating_point}
    doc: |
      Tell whether the elements are real floating-point numbers.

      Example:
          >>> opsmith.ones(1).is_floating_point()
          True

  - func: is_complex(Tensor self) -> bool
    variants: function, method
    dispatch: {Sparse: is_complex}
    doc: |
      Tell whether the elements are complex numbers.

      Example:
          >>> opsmith.tensor(1j).is_complex()
          True

  - func: is_read_only(Tensor self) -> bool
    variants: property
    doc: |
      Whether the memory belongs to something that forbids writing.

      Example:
          >>> opsmith.frombuffer(b"ab", dtype=opsmith.uint8).is_read_only
          True

  - func: layout(Tensor self) -> Layout
    variants: property
    dispatch: {Sparse: layout}
    doc: |
      How the elements are stored.

      Example:
          >>> opsmith.ones(1).layout
          opsmith.strided
