ops:
  - func: view(Tensor(a) self, SymInt[] size) -> Tensor(a)
    variants: method
    doc: |
      See the same elements, in the same order, with another shape.

      Args:
          size: The new length of each dimension. One may be -1, and is then worked out.

      Raises:
          ValueError: The number of elements differs, or no strides can describe the new shape.

      Example:
          >>> opsmith.Tensor([1, 2, 3, 4]).view(2, -1)
          tensor([[1., 2.],
                  [3., 4.]])

  - func: transpose(Tensor(a) self, int dim0, int dim1) -> Tensor(a)
    variants: function, method
    doc: |
      See the same elements with two dimensions exchanged.

      Args:
          input: The tensor to view.
          dim0: One dimension, counted from the end if negative.
          dim1: The other dimension.

      Example:
          >>> opsmith.Tensor([[1, 2], [3, 4]]).transpose(0, 1)
          tensor([[1., 3.],
                  [2., 4.]])
