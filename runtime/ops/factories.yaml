ops:
  - func: empty(SymInt[] size, *, ScalarType? dtype=None, Device? device=None) -> Tensor
    variants: function, out
    result: "[*size]"
    dispatch: {CompositeExplicitAutograd: leave_uninitialized}
    doc: |
      Allocate a tensor and leave its elements unset.

      Args:
          size: The length of each dimension.
          dtype: The type of the elements. None means `float32`, or that of `out`.
          device: Where to allocate. None means the CPU.

      Example:
          >>> opsmith.empty(2, 3).size()
          opsmith.Size([2, 3])

  - func: zeros(SymInt[] size, *, ScalarType? dtype=None, Device? device=None) -> Tensor
    variants: function, out
    result: "[*size]"
    dispatch: {CPU: zeros_cpu}
    doc: |
      Make a tensor whose elements are all 0.

      Args:
          size: The length of each dimension.
          dtype: The type of the elements. None means `float32`, or that of `out`.
          device: Where to allocate. None means the CPU.

      Example:
          >>> opsmith.zeros(2, 3)
          tensor([[0., 0., 0.],
                  [0., 0., 0.]])

  - func: ones(SymInt[] size, *, ScalarType? dtype=None, Device? device=None) -> Tensor
    variants: function, out
    result: "[*size]"
    dispatch: {CPU: ones_cpu}
    doc: |
      Make a tensor whose elements are all 1.

      Args:
          size: The length of each dimension.
          dtype: The type of the elements. None means `float32`, or that of `out`.
          device: Where to allocate. None means the CPU.

      Example:
          >>> opsmith.ones([3], dtype=opsmith.int32)
          tensor([1, 1, 1], dtype=opsmith.int32)
