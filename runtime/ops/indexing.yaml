args:
  input: The tensor to take the elements from.
  dim: The dimension that `index` counts along.
ops:
  - func: __getitem__(Tensor(a) self, Index index) -> Tensor(a|*)
    variants: method
    dispatch: {CompositeExplicitAutograd: get_item}
    derivatives:
      self: _backward.of_subscript(grad, self.shape, index)
    doc: |
      Take elements by their indices.

      Ints, slices, `...` and None give a view, and a slice may have a negative step. Tensors, arrays
      and lists of ints or of bools give a copy. They are broadcast together, and their shape takes
      the place of their dimensions, or comes first if a slice stands between them.

      Args:
          index: What stands between the brackets.

      Raises:
          IndexError: An index is out of range, or there are too many.

      Example:
          >>> t = opsmith.arange(6).view(2, 3)
          >>> t[1, ::-1], t[[0, 1], [2, 0]], t[t > 3]
          (tensor([5, 4, 3]), tensor([2, 3]), tensor([4, 5]))

  - func: __setitem__(Tensor(a!) self, Index index, Data value) -> ()
    variants: method
    dispatch: {CompositeExplicitAutograd: set_item}
    derivatives:
      self: _backward.of_overwritten(grad, index)
      value: _backward.of_assigned(grad, index, value.shape)
    doc: |
      Write to the elements that `Tensor.__getitem__` would take.

      Where an element is named twice, the last value stays. After an error nothing is written.

      Args:
          index: What stands between the brackets.
          value: It is broadcast, and converted to the tensor's dtype. It may overlap the tensor.

      Example:
          >>> t = opsmith.arange(4)
          >>> t[1:] = t[:-1]
          >>> t[[0]] = 7
          >>> t
          tensor([7, 0, 1, 2])

  - func: index_select(Tensor self, int dim, Tensor index) -> Tensor
    variants: function, method, out
    result: index_select_shape
    dispatch: {"CPU, CUDA": index_select_kernel}
    derivatives:
      self: _backward.of_selected(grad, self.shape, dim, index)
    doc: |
      Take some indices of one dimension, in any order and any number of times.

      Args:
          index: One dimension of integers, none of them negative.

      Example:
          >>> opsmith.tensor([5, 6, 7]).index_select(0, opsmith.tensor([2, 2, 0]))
          tensor([7, 7, 5])

  - func: gather(Tensor self, int dim, Tensor index, *, bool sparse_grad=False) -> Tensor
    variants: function, method, out
    result: like(index, dtype=self.dtype)
    dispatch: {"CPU, CUDA": gather_kernel}
    derivatives:
      self: grad.new_zeros(self.shape).scatter_add(dim, index, grad)
    doc: |
      Take one element for each of `index`: the one at its place, but with its value along `dim`.

      Args:
          index: Integers, none of them negative. It has as many dimensions as `input`, and is no
              longer in any but `dim`.
          sparse_grad: Has no effect on the result.

      Example:
          >>> opsmith.tensor([[1, 2], [3, 4]]).gather(1, opsmith.tensor([[1], [0]]))
          tensor([[2],
                  [3]])

  - func: scatter.src(Tensor self, int dim, Tensor index, Tensor src, *, str? reduce=None) -> Tensor
    <<: &scatter
      variants: function, method, out, inplace
      result: like(self)
      choices: {reduce: [add, multiply]}
    dispatch: {"CPU, CUDA": scatter_src_kernel}
    derivatives:
      self: >-
        _backward.of_scatter_target(grad, dim, index, src if reduce == "multiply" else 0, reduce)
      src: _backward.of_scatter_source(grad, self, dim, index, src, reduce)
    doc: |
      Copy the tensor, and write values to the places that `gather` would read.

      Args:
          index: Integers, none of them negative. It has as many dimensions as `input`, and is no
              longer in any but `dim`.
          src: The values, of the tensor's dtype, and no shorter than `index` in any dimension.
          value: One value for all places.
          reduce: How a value is joined with what is there. With None, the last one replaces it.

      Example:
          >>> opsmith.zeros(3).scatter(0, opsmith.tensor([2, 0]), opsmith.tensor([5.0, 6.0]))
          tensor([6., 0., 5.])
  - func: >-
      scatter.value(Tensor self, int dim, Tensor index, Scalar value, *, str? reduce=None) -> Tensor
    <<: *scatter
    dispatch: {"CPU, CUDA": scatter_value_kernel}
    derivatives:
      self: _backward.of_scatter_target(grad, dim, index, value, reduce)

  - func: scatter_add(Tensor self, int dim, Tensor index, Tensor src) -> Tensor
    variants: function, method, out, inplace
    result: like(self)
    dispatch: {"CPU, CUDA": scatter_add_kernel}
    derivatives:
      self: grad
      src: _backward.padded(grad.gather(dim, index), src.shape)
    doc: |
      Copy the tensor, and add values at the places that `scatter` would write to.

      Args:
          index: Integers, as for `scatter`. A place may be named several times.
          src: The values, of the tensor's dtype.

      Example:
          >>> opsmith.zeros(2).scatter_add(0, opsmith.tensor([1, 1]), opsmith.ones(2))
          tensor([0., 2.])

  - func: masked_fill(Tensor self, Tensor mask, TensorOrScalar value) -> Tensor
    variants: function, method, inplace
    result: broadcast(self, mask)
    dispatch: {"CPU, CUDA": masked_fill_kernel}
    derivatives:
      self: where(mask, 0, grad)
      value: where(mask, grad, 0)
    doc: |
      Copy the tensor, with one value wherever a mask is true.

      Args:
          mask: Bools, which are broadcast with the tensor.
          value: A number, or a tensor without dimensions. It must fit in the tensor's dtype.

      Example:
          >>> opsmith.arange(3).masked_fill(opsmith.tensor([True, False, True]), 9)
          tensor([9, 1, 9])

  - func: nonzero(Tensor self, *, bool as_tuple=False) -> Tensor
    variants: function, method, out
    choices: {as_tuple: [false]}
    result: {shape: nonzero_shape, dtype: int64, strides: nonzero_strides}
    dispatch: {"CPU, CUDA": nonzero_kernel}
    doc: |
      Give the indices of the elements that are not 0, in row-major order.

      Args:
          as_tuple: False gives a row for each such element. True gives a tensor for each dimension,
              and so an index that takes those elements.

      Example:
          >>> t = opsmith.tensor([[0, 5], [6, 0]])
          >>> t.nonzero()
          tensor([[0, 1],
                  [1, 0]])
          >>> t[t.nonzero(as_tuple=True)]
          tensor([5, 6])
  - func: nonzero.tuple(Tensor self, *, bool as_tuple) -> Tensor[]
    variants: function, method
    choices: {as_tuple: [true]}

  - func: where(Tensor condition, TensorOrScalar self, TensorOrScalar other) -> Tensor
    variants: function, method, out
    result: >-
      broadcast(condition, self, other, dtype=promote(self, other),
      strides=follow(condition, self, other))
    dispatch: {"CPU, CUDA": where_kernel}
    derivatives:
      self: where(condition, grad, 0)
      other: where(condition, 0, grad)
    doc: |
      Take each element from one of two tensors. Shapes are broadcast and dtypes promoted.

      Args:
          condition: Bools.
          input: The values where `condition` is true.
          other: The values where it is false.

      Example:
          >>> opsmith.where(opsmith.tensor([True, False]), 1, 0.5)
          tensor([1.0000, 0.5000])
  - func: where.indices(Tensor condition) -> Tensor[]
    doc: |
      Give the indices of the elements that are not 0, as `nonzero` does with `as_tuple=True`.

      Args:
          condition: A tensor of any dtype.

      Example:
          >>> opsmith.where(opsmith.tensor([True, False, True]))
          (tensor([0, 2]),)

  - func: fill_(Tensor(a!) self, Scalar value) -> Tensor(a!)
    variants: function, method
    dispatch: {CompositeExplicitAutograd: fill_with_number}
    derivatives: {self: zeros_like(grad)}
    doc: |
      Set every element to one value.

      Args:
          input: The tensor to write to.
          value: A number, or a tensor without dimensions. It must fit in the tensor's dtype.

      Example:
          >>> opsmith.empty(2).fill_(7)
          tensor([7., 7.])
  # As Data, the value may be an element of the tensor itself.
  - func: fill_.data(Tensor(a!) self, Data value) -> Tensor(a!)
    variants: function, method
    dispatch: {CompositeExplicitAutograd: fill_with_data}
    derivatives:
      self: zeros_like(grad)
      value: _backward.with_rank(grad, value.shape)

  - func: zero_(Tensor(a!) self) -> Tensor(a!)
    variants: function, method
    dispatch: {CompositeExplicitAutograd: fill_with_zero}
    derivatives: {self: zeros_like(grad)}
    doc: |
      Set every element to 0.

      Args:
          input: The tensor to write to.

      Example:
          >>> opsmith.ones(2).zero_()
          tensor([0., 0.])

  - func: copy_(Tensor(a!) self, Data other, bool non_blocking=False) -> Tensor(a!)
    variants: method
    dispatch: {CompositeExplicitAutograd: copy_from}
    derivatives:
      self: zeros_like(grad)
      other: _backward.with_rank(grad, other.shape)
    doc: |
      Write another tensor's elements to this one.

      Args:
          other: It is broadcast, and converted as by `Tensor.to`. It may overlap this tensor.
          non_blocking: Has no effect: a copy between devices always waits.

      Example:
          >>> opsmith.empty(2, 2).copy_(opsmith.arange(2))
          tensor([[0., 1.],
                  [0., 1.]])
