args:
  input: The tensor to take the elements from.
  dim: The dimension, counted from the end if negative.
ops:
  - func: split(Tensor(a) self, SymInt split_size, int dim=0) -> Tensor(a)[]
    variants: method
    dispatch: &even {CompositeExplicitAutograd: split_evenly}
    derivatives:
      self: cat(grad, dim)
    doc: |
      Cut the tensor into views along one dimension.

      Args:
          tensor: The tensor to cut.
          split_size: The length of every piece but the last, or the length of each.
          split_size_or_sections: The length of every piece but the last, or the length of each.

      Example:
          >>> opsmith.arange(3).split(2)
          (tensor([0, 1]), tensor([2]))
          >>> opsmith.split(opsmith.arange(3), [1, 2])
          (tensor([0]), tensor([1, 2]))
  - func: split.sizes(Tensor(a) self, SymInt[] split_size, int dim=0) -> Tensor(a)[]
    variants: method
    dispatch: &uneven {CompositeExplicitAutograd: split_with_sizes}
    derivatives:
      self: cat(grad, dim)
  - func: split.function(Tensor(a) tensor, SymInt split_size_or_sections, int dim=0) -> Tensor(a)[]
    dispatch: *even
    derivatives:
      tensor: cat(grad, dim)
  - func: >-
      split.function_sizes(Tensor(a) tensor, SymInt[] split_size_or_sections,
      int dim=0) -> Tensor(a)[]
    dispatch: *uneven
    derivatives:
      tensor: cat(grad, dim)

  - func: chunk(Tensor(a) self, int chunks, int dim=0) -> Tensor(a)[]
    variants: function, method
    derivatives:
      self: cat(grad, dim)
    doc: |
      Cut the tensor into views of one length, but for a shorter last one.

      Args:
          chunks: The most pieces to make. There are fewer if they cover the tensor already.

      Example:
          >>> opsmith.arange(3).chunk(2)
          (tensor([0, 1]), tensor([2]))

  - func: unbind(Tensor(a) self, int dim=0) -> Tensor(a)[]
    variants: function, method
    derivatives:
      self: stack(grad, dim)
    doc: |
      Give a view for each index of one dimension, which the views lack.

      Example:
          >>> opsmith.eye(2).unbind()
          (tensor([1., 0.]), tensor([0., 1.]))

  - func: cat(Tensor[] tensors, int dim=0) -> Tensor
    variants: function, out
    result: {shape: cat_shape, dtype: promote(tensors), strides: cat_strides}
    derivatives:
      tensors: _backward.of_cat(grad, tensors.shape, dim)
    doc: |
      Join tensors end to end along one of their dimensions.

      Args:
          tensors: They must agree in their other dimensions. One of the shape `(0,)` is passed over.

      Example:
          >>> opsmith.cat([opsmith.arange(2), opsmith.ones(1)])
          tensor([0., 1., 1.])

  - func: stack(Tensor[] tensors, int dim=0) -> Tensor
    variants: function, out
    result: {shape: stack_shape, dtype: promote(tensors)}
    derivatives: {tensors: grad.unbind(dim)}
    doc: |
      Join tensors along a new dimension.

      Args:
          tensors: They must have one shape.
          dim: The place of the new dimension in the result, counted from the end if negative.

      Example:
          >>> opsmith.stack([opsmith.zeros(2), opsmith.ones(2)], 1)
          tensor([[0., 1.],
                  [0., 1.]])

  - func: flip(Tensor self, int[] dims) -> Tensor
    variants: function, method
    result: like(self, strides=preserve(self))
    derivatives: {self: grad.flip(dims)}
    doc: |
      Copy the tensor with its elements in reverse order along some dimensions.

      Args:
          dims: Those dimensions.

      Example:
          >>> opsmith.arange(3).flip(0)
          tensor([2, 1, 0])

  - func: roll(Tensor self, SymInt[1] shifts, int[1] dims=[]) -> Tensor
    variants: function, method
    result: like(self, strides=roll_strides)
    derivatives:
      self: _backward.of_roll(grad, shifts, dims)
    doc: |
      Copy the tensor with its elements shifted, so that those that leave one end enter the other.

      Args:
          shifts: How far to shift towards the end, for each dimension in `dims`.
          dims: The dimensions to shift along. Without any, the elements are taken as one row.

      Example:
          >>> opsmith.arange(4).roll(1)
          tensor([3, 0, 1, 2])

  - func: tril(Tensor self, SymInt diagonal=0) -> Tensor
    variants: function, method, out, inplace
    shapes: {self: "[..., m, n]"}
    result: like(self)
    dispatch: {"CPU, CUDA": tril_kernel}
    derivatives: {self: grad.tril(diagonal)}
    doc: |
      Keep the lower triangle of each matrix, and set the rest to 0.

      Args:
          input: Its last two dimensions hold the matrices.
          diagonal: The highest diagonal to keep, counted upwards from the main one.

      Example:
          >>> opsmith.ones(2, 2).tril()
          tensor([[1., 0.],
                  [1., 1.]])

  - func: triu(Tensor self, SymInt diagonal=0) -> Tensor
    variants: function, method, out, inplace
    shapes: {self: "[..., m, n]"}
    result: like(self)
    dispatch: {"CPU, CUDA": triu_kernel}
    derivatives: {self: grad.triu(diagonal)}
    doc: |
      Keep the upper triangle of each matrix, and set the rest to 0.

      Args:
          input: Its last two dimensions hold the matrices.
          diagonal: The lowest diagonal to keep, counted upwards from the main one.

      Example:
          >>> opsmith.ones(2, 2).triu(1)
          tensor([[0., 1.],
                  [0., 0.]])
