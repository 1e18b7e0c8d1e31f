args:
  input: Any tensor.
  other: The tensor whose shape to take.
  dim: The dimension to work along.
  generator: Where the numbers come from. None means `default_generator`.
ops:
  - func: view_as(Tensor self, Tensor other) -> Tensor
    variants: method
    equals: self.view(other.shape)
    doc: |
      See the tensor with the shape of another, as `view` does.

      Example:
          >>> opsmith.arange(2).view_as(opsmith.ones(1, 2))
          tensor([[0, 1]])

  - func: expand_as(Tensor self, Tensor other) -> Tensor
    variants: method
    equals: self.expand(other.shape)
    doc: |
      See the tensor broadcast to the shape of another, without a copy.

      Example:
          >>> opsmith.tensor(7).expand_as(opsmith.ones(2))
          tensor([7, 7])

  - func: mT(Tensor self) -> Tensor
    variants: property
    equals: _rearranging.transposed(self)
    doc: |
      A view with the last two dimensions swapped. There must be at least two.

  - func: repeat(Tensor self, int[] repeats) -> Tensor
    variants: method
    equals: _rearranging.repeat(self, repeats)
    doc: |
      Copy the whole tensor several times along each dimension.

      Args:
          repeats: How often, for each dimension. Further items add dimensions in front.

      Example:
          >>> opsmith.arange(2).repeat(1, 2)
          tensor([[0, 1, 0, 1]])

  - func: tile(Tensor self, int[] dims) -> Tensor
    variants: function, method
    equals: self.repeat((1,) * (self.ndim - len(dims)) + dims)
    doc: |
      Do what `Tensor.repeat` does, and leave the leading dimensions that `dims` does not reach.

      Args:
          dims: How often to copy, for each of the last dimensions.

      Example:
          >>> opsmith.ones(2, 3).tile(2).shape
          opsmith.Size([2, 6])

  - func: repeat_interleave(Tensor self, int repeats, int? dim=None) -> Tensor
    variants: function, method
    equals: _rearranging.repeat_each(self, repeats, dim)
    doc: |
      Repeat each element in its place.

      Args:
          repeats: How often: one number, or one for each index along `dim`.
          dim: The dimension to lengthen. None flattens the tensor first.

      Example:
          >>> opsmith.arange(3).repeat_interleave(opsmith.tensor([2, 0, 1]))
          tensor([0, 0, 2])
  - func: repeat_interleave.each(Tensor self, Tensor repeats, int? dim=None) -> Tensor
    variants: function, method
    equals: _rearranging.repeat_each(self, repeats, dim)

  - func: take_along_dim(Tensor self, Tensor indices, int dim) -> Tensor
    variants: function, method
    equals: _rearranging.take_along(self, indices, dim)
    doc: |
      Do what `gather` does, with the other dimensions broadcast.

      Args:
          indices: The positions along `dim`, counted from the end if negative.

      Example:
          >>> opsmith.tensor([[5, 6], [7, 8]]).take_along_dim(opsmith.tensor([[-1]]), 1).T
          tensor([[6, 8]])

  - func: broadcast_shapes(int[]... shapes) -> Size
    equals: _rearranging.common_shape(shapes)
    doc: |
      Give the shape to which several others broadcast.

      Args:
          shapes: Those shapes.

      Example:
          >>> opsmith.broadcast_shapes((2, 1), (3,))
          opsmith.Size([2, 3])

  - func: broadcast_tensors(Tensor... tensors) -> Tensor[]
    equals: _rearranging.broadcast(tensors)
    doc: |
      See several tensors with their common shape, without a copy.

      Args:
          tensors: Those tensors.

      Example:
          >>> opsmith.broadcast_tensors(opsmith.tensor(7), opsmith.arange(2))
          (tensor([7, 7]), tensor([0, 1]))

  - func: meshgrid(Tensor... tensors, *, str indexing="ij") -> Tensor[]
    choices: {indexing: [ij, xy]}
    equals: _rearranging.grids(tensors, indexing)
    doc: |
      See vectors as the coordinates of every point of a grid, without a copy.

      Args:
          tensors: One vector for each dimension.
          indexing: `xy` swaps the first two dimensions.

      Example:
          >>> opsmith.meshgrid(opsmith.arange(1), opsmith.arange(2))
          (tensor([[0, 0]]), tensor([[0, 1]]))

  - func: >-
      diff(Tensor self, int n=1, int dim=-1, Tensor? prepend=None, Tensor? append=None) -> Tensor
    variants: function, method
    equals: _arithmetic.differences(self, n, dim, prepend, append)
    doc: |
      Subtract each element from the next. For bools, tell where they differ.

      Args:
          n: How many times to do that.
          prepend: What to join before the tensor first.
          append: What to join after it.

      Example:
          >>> opsmith.tensor([1, 4, 9]).diff()
          tensor([3, 5])

  - func: sgn(Tensor self) -> Tensor
    variants: function, method
    equals: _arithmetic.direction(self)
    doc: |
      Divide each element by its magnitude, and leave 0. For real numbers this is `sign`.

      Example:
          >>> opsmith.tensor([2j, 0]).sgn().tolist()
          [1j, 0j]

  - func: count_nonzero(Tensor self, int[1]? dim=None) -> Tensor
    variants: function, method
    equals: (self != 0).sum(dim)
    doc: |
      Count the elements that are not 0.

      Args:
          dim: The dimensions to count along. None or an empty list means all.

      Example:
          >>> opsmith.arange(3).count_nonzero()
          tensor(2)

  - func: tensordot(Tensor a, Tensor b, int dims=2) -> Tensor
    equals: _arithmetic.contract_last(a, b, dims)
    doc: |
      Multiply two tensors, and add up over pairs of their dimensions.

      Args:
          a: The first factor.
          b: The second, of the same dtype.
          dims: How many last dimensions of `a` meet as many first ones of `b`, or a list for each.

      Example:
          >>> opsmith.tensordot(opsmith.ones(2, 3), opsmith.ones(2, 3))
          tensor(6.)
  - func: tensordot.lists(Tensor a, Tensor b, int[][] dims) -> Tensor
    equals: _arithmetic.contract(a, b, dims)

  - func: >-
      searchsorted(Tensor sorted_sequence, TensorOrScalar values, *, bool right=False, Tensor? sorter=None) -> Tensor
    equals: _sets.search(sorted_sequence, values, right, sorter)
    doc: |
      Find where each value would go in a sorted row. NaN is the greatest.

      Args:
          sorted_sequence: One ascending row, or one for each row of `values`.
          values: What to look for.
          right: Gives the place after equal elements, and not that before them.
          sorter: The indices that sort the rows, if those are not sorted.

      Example:
          >>> opsmith.searchsorted(opsmith.tensor([1, 3, 5]), opsmith.tensor([3, 6]))
          tensor([1, 3])

  - func: >-
      isin(TensorOrScalar elements, TensorOrScalar test_elements, *, bool invert=False) -> Tensor
    equals: _sets.contains(test_elements, elements) != invert
    doc: |
      Tell which elements are among some others.

      Args:
          elements: What to look for.
          test_elements: Where to look.
          invert: Tells which are not.

      Example:
          >>> opsmith.isin(opsmith.arange(3), opsmith.tensor([2, 0]))
          tensor([ True, False,  True])

  - func: >-
      unique(Tensor self, *, bool return_inverse=False, bool return_counts=False) -> Tensor
    variants: function, method
    choices: {return_inverse: [false], return_counts: [false]}
    equals: _sets.unique(self)[0]
    doc: |
      Give the distinct elements in ascending order. No two NaNs are equal.

      Args:
          return_inverse: Also gives the place of each element of `input` among them.
          return_counts: Also gives how often each occurs.

      Example:
          >>> opsmith.tensor([3, 1, 3]).unique(return_counts=True)
          (tensor([1, 3]), tensor([1, 2]))
  - func: >-
      unique.inverse(Tensor self, *, bool return_inverse, bool return_counts=False) -> (Tensor, Tensor)
    variants: function, method
    choices: {return_inverse: [true], return_counts: [false]}
    equals: _sets.unique(self)[::2]
  - func: >-
      unique.counts(Tensor self, *, bool return_inverse=False, bool return_counts) -> (Tensor, Tensor)
    variants: function, method
    choices: {return_inverse: [false], return_counts: [true]}
    equals: _sets.unique(self)[::3]
  - func: >-
      unique.both(Tensor self, *, bool return_inverse, bool return_counts) -> (Tensor, Tensor, Tensor)
    variants: function, method
    choices: {return_inverse: [true], return_counts: [true]}
    equals: _sets.unique_without_indices(self)

  - func: >-
      randperm(int n, *, Generator? generator=None, ScalarType dtype=int64, Device? device=None) -> Tensor
    equals: _drawing.permutation(n, generator, dtype, device)
    doc: |
      Draw an order of the numbers from 0 to `n - 1`.

      Args:
          n: How many.
          dtype: Their dtype, which must hold each exactly.
          device: Where to put them. They are drawn on the CPU.

      Example:
          >>> opsmith.randperm(3).sort().values
          tensor([0, 1, 2])

  - func: >-
      multinomial(Tensor self, int num_samples, bool replacement=False, *, Generator? generator=None) -> Tensor
    variants: function, method
    equals: _drawing.categories(self, num_samples, replacement, generator)
    doc: |
      Draw indices, each as often as its weight says.

      Args:
          input: A row of weights, or a matrix of such rows. They are finite and not negative.
          num_samples: How many to draw from each row.
          replacement: Lets an index be drawn again.

      Example:
          >>> opsmith.tensor([0.0, 5.0]).multinomial(3, True)
          tensor([1, 1, 1])
