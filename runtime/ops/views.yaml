args:
  input: The tensor to view.
  dim: The dimension, counted from the end if negative.
ops:
  - func: view(Tensor(a) self, SymInt[] size) -> Tensor(a)
    variants: method
    derivatives: {self: grad.reshape(self.shape)}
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

  - func: view.dtype(Tensor(a) self, ScalarType dtype) -> Tensor(a)
    variants: method
    derivatives: none
    doc: |
      See the same bytes as elements of another dtype.

      Args:
          dtype: If its size differs, the last dimension must be contiguous, and changes its length.

      Example:
          >>> opsmith.tensor([-1], dtype=opsmith.int16).view(opsmith.uint8)
          tensor([255, 255], dtype=opsmith.uint8)

  - func: reshape(Tensor(a) self, SymInt[] shape) -> Tensor(a|*)
    variants: function, method
    derivatives: {self: grad.reshape(self.shape)}
    doc: |
      Give the same elements, in the same order, another shape: as a view if possible, else as a copy.

      Args:
          shape: The new length of each dimension. One may be -1, and is then worked out.

      Example:
          >>> opsmith.arange(4).reshape(2, 2).T.reshape(-1)
          tensor([0, 2, 1, 3])

  - func: flatten(Tensor(a) self, int start_dim=0, int end_dim=-1) -> Tensor(a|*)
    variants: function, method
    derivatives: {self: grad.reshape(self.shape)}
    doc: |
      Join a run of dimensions into one, as `reshape` would.

      Args:
          start_dim: The first dimension of the run.
          end_dim: The last dimension of the run.

      Example:
          >>> opsmith.zeros(2, 3, 4).flatten(1).shape
          opsmith.Size([2, 12])

  - func: unflatten(Tensor(a) self, int dim, SymInt[] sizes) -> Tensor(a)
    variants: function, method
    derivatives: {self: grad.reshape(self.shape)}
    doc: |
      See one dimension as several.

      Args:
          sizes: Their lengths. One may be -1, and is then worked out.

      Example:
          >>> opsmith.zeros(2, 12).unflatten(1, (3, -1)).shape
          opsmith.Size([2, 3, 4])

  - func: permute(Tensor(a) self, int[] dims) -> Tensor(a)
    variants: function, method
    derivatives:
      self: _backward.of_permutation(grad, dims)
    doc: |
      See the same elements with the dimensions in another order.

      Args:
          dims: For each new dimension, the old one that it is.

      Example:
          >>> opsmith.zeros(2, 3, 4).permute(2, 0, 1).shape
          opsmith.Size([4, 2, 3])

  - func: transpose(Tensor(a) self, int dim0, int dim1) -> Tensor(a)
    variants: function, method, inplace
    dispatch: {Sparse: transpose_sparse}
    derivatives:
      self: grad.transpose(dim0, dim1)
    doc: |
      See the same elements with two dimensions exchanged.

      Args:
          dim0: One dimension, counted from the end if negative.
          dim1: The other dimension.

      Example:
          >>> opsmith.Tensor([[1, 2], [3, 4]]).transpose(0, 1)
          tensor([[1., 3.],
                  [2., 4.]])

  - func: t(Tensor(a) self) -> Tensor(a)
    variants: function, method, inplace
    dispatch: {Sparse: t_sparse}
    derivatives: {self: grad.t()}
    doc: |
      See a matrix transposed. A tensor with fewer dimensions stays as it is.

      Example:
          >>> opsmith.zeros(2, 3).t().shape
          opsmith.Size([3, 2])

  - func: T(Tensor(a) self) -> Tensor(a)
    variants: property
    dispatch: {CompositeExplicitAutograd: reverse_dims, Sparse: t_sparse}
    derivatives: {self: grad.T}
    doc: |
      A view with the dimensions in reverse order.

      Example:
          >>> opsmith.zeros(2, 3, 4).T.shape
          opsmith.Size([4, 3, 2])

  - func: movedim(Tensor(a) self, int[1] source, int[1] destination) -> Tensor(a)
    variants: function, method
    derivatives:
      self: grad.movedim(destination, source)
    doc: |
      See some dimensions in new places, and the others in their old order.

      Args:
          source: The dimensions to move.
          destination: The new place of each.

      Example:
          >>> opsmith.zeros(2, 3, 4).movedim(0, -1).shape
          opsmith.Size([3, 4, 2])

  - func: squeeze(Tensor(a) self) -> Tensor(a)
    variants: function, method, inplace
    derivatives: {self: grad.reshape(self.shape)}
    doc: |
      See the tensor without its dimensions of length 1, or without some of them.

      Args:
          dim: The dimensions to drop. One of another length is kept.

      Example:
          >>> t = opsmith.zeros(1, 2, 1)
          >>> t.squeeze().shape, t.squeeze(0).shape
          (opsmith.Size([2]), opsmith.Size([2, 1]))
  - func: squeeze.dim(Tensor(a) self, int dim) -> Tensor(a)
    variants: function, method, inplace
    derivatives: {self: grad.reshape(self.shape)}
  - func: squeeze.dims(Tensor(a) self, int[] dim) -> Tensor(a)
    variants: function, method, inplace
    derivatives: {self: grad.reshape(self.shape)}

  - func: unsqueeze(Tensor(a) self, int dim) -> Tensor(a)
    variants: function, method, inplace
    derivatives: {self: grad.reshape(self.shape)}
    doc: |
      See the tensor with one more dimension, of length 1.

      Args:
          dim: The place of the new dimension in the result, counted from the end if negative.

      Example:
          >>> opsmith.zeros(2).unsqueeze(-1).shape
          opsmith.Size([2, 1])

  - func: expand(Tensor(a) self, SymInt[] size, *, bool implicit=False) -> Tensor(a)
    variants: method
    derivatives: {self: grad}
    doc: |
      See the tensor repeated along its dimensions of length 1, and along new ones in front.

      The repeats share memory, so the view cannot be written to.

      Args:
          size: The new length of each dimension. -1 keeps the old one.
          implicit: Has no effect.

      Example:
          >>> opsmith.arange(2).expand(2, -1)
          tensor([[0, 1],
                  [0, 1]])

  - func: broadcast_to(Tensor(a) self, SymInt[] size) -> Tensor(a)
    variants: function, method
    derivatives: {self: grad}
    doc: |
      See the tensor broadcast to a shape, as `Tensor.expand` does.

      Args:
          size: That shape.

      Example:
          >>> opsmith.broadcast_to(opsmith.tensor(7), (2,))
          tensor([7, 7])

  - func: narrow(Tensor(a) self, int dim, SymInt start, SymInt length) -> Tensor(a)
    variants: function, method
    derivatives:
      self: _backward.of_part(grad, self.shape, "narrow", dim, start, length)
    doc: |
      See a run of indices along one dimension.

      Args:
          start: The first index, counted from the end if negative.
          length: How many indices to take.

      Example:
          >>> opsmith.arange(5).narrow(0, 1, 2)
          tensor([1, 2])
  - func: narrow.tensor(Tensor(a) self, int dim, Tensor start, SymInt length) -> Tensor(a)
    variants: function, method
    derivatives:
      self: _backward.of_part(grad, self.shape, "narrow", dim, start, length)

  - func: select(Tensor(a) self, int dim, SymInt index) -> Tensor(a)
    variants: function, method
    derivatives:
      self: _backward.of_part(grad, self.shape, "select", dim, index)
    doc: |
      See one index of a dimension, which the view then lacks.

      Args:
          index: That index, counted from the end if negative.

      Example:
          >>> opsmith.tensor([[1, 2], [3, 4]]).select(1, 0)
          tensor([1, 3])

  - func: diagonal(Tensor(a) self, int offset=0, int dim1=0, int dim2=1) -> Tensor(a)
    variants: function, method
    derivatives:
      self: _backward.of_part(grad, self.shape, "diagonal", offset, dim1, dim2)
    doc: |
      See a diagonal of two dimensions, which takes their place as the last one.

      Args:
          offset: How far the diagonal lies above the main one, or below it if negative.
          dim1: The dimension of the rows.
          dim2: The dimension of the columns.

      Example:
          >>> opsmith.arange(9).view(3, 3).diagonal(1)
          tensor([1, 5])

  - func: >-
      as_strided(Tensor(a) self, SymInt[] size, SymInt[] stride,
      SymInt? storage_offset=None) -> Tensor(a)
    variants: function, method, inplace, inplace_function
    derivatives:
      self: >-
        _backward.of_strided(grad, self.shape, self.stride(), size, stride, 0 if storage_offset is
        None else storage_offset - self.storage_offset())
    doc: |
      See the tensor's memory with any shape and strides that stay within it.

      Args:
          size: The length of each dimension.
          stride: The step along each dimension, in elements.
          storage_offset: Where the view starts in that memory. None means where the tensor does.

      Example:
          >>> opsmith.arange(3).as_strided((2, 2), (1, 1))
          tensor([[0, 1],
                  [1, 2]])

  - func: real(Tensor(a) self) -> Tensor(a|*)
    variants: function, property
    derivatives: {self: grad}
    doc: |
      See the real parts of a complex tensor. A real tensor is returned itself.

      Example:
          >>> opsmith.tensor([1 + 2j]).real
          tensor([1.])

  - func: imag(Tensor(a) self) -> Tensor(a)
    variants: function, property
    derivatives: {self: grad * 1j}
    doc: |
      See the imaginary parts of a complex tensor.

      Raises:
          ValueError: The tensor is real.

      Example:
          >>> opsmith.tensor([1 + 2j]).imag
          tensor([2.])
