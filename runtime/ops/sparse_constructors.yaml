args:
  indices: Integers with the shape `(sparse_dim, nnz)`. Each column is the position of an entry.
  values: >-
    One item for each entry, with the shape `(*batch, nnz, *block, *dense)`. COO has no batch, and
    only BSR and BSC have the two dimensions of a block.
  crow_indices: Where each row's entries start, and then their number. int32 or int64.
  col_indices: The column of each entry, ascending within a row.
  ccol_indices: Where each column's entries start, and then their number. int32 or int64.
  row_indices: The row of each entry, ascending within a column.
  compressed_indices: Where the entries of each row or column start, and then their number.
  plain_indices: The other index of each entry, ascending within a row or column.
  size: The shape. None means the least that holds the indices.
  dtype: The type of the elements. None means that of `values`.
  layout: A compressed layout. It may be None where the function's name says which.
  device: Where to put the parts. None means where they are.
  pin_memory: Must be False. There is no pinned memory.
  requires_grad: Must be False. A sparse tensor has no gradient.
  check_invariants: False leaves the values of the indices unchecked until they are used.
  is_coalesced: True claims that the positions are sorted and distinct.
ops:
  - func: >-
      sparse_coo_tensor(Data(a) indices, Data(a) values, int[]? size=None, *,
      ScalarType? dtype=None, Device? device=None, bool pin_memory=False, bool requires_grad=False,
      bool? check_invariants=None, bool? is_coalesced=None) -> Tensor(*)
    doc: |
      Build a sparse tensor from positions and values, or one without entries from a size.

      The positions may come in any order, and the values at one position count as their sum. Arrays
      of the right dtype are shared.

      Raises:
          IndexError: An index is out of bounds.
          ValueError: Another rule is broken.

      Example:
          >>> opsmith.sparse_coo_tensor([[2, 0, 2]], [1.0, 2.0, 3.0]).to_dense()
          tensor([2., 0., 4.])
  - func: >-
      sparse_coo_tensor.empty(int[] size, *, ScalarType? dtype=None, Device? device=None,
      bool pin_memory=False, bool requires_grad=False, bool? check_invariants=None,
      bool? is_coalesced=None) -> Tensor(*)

  - func: >-
      sparse_csr_tensor(Data(a) crow_indices, Data(a) col_indices, Data(a) values,
      int[]? size=None, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None,
      bool pin_memory=False, bool requires_grad=False, bool? check_invariants=None) -> Tensor(*)
    doc: |
      Build a sparse matrix, or a batch of them, row by row.

      Raises:
          IndexError: An index is out of bounds.
          ValueError: The parts differ in length or in dtype, or the indices are not sorted.

      Example:
          >>> opsmith.sparse_csr_tensor([0, 2], [0, 2], [5, 6]).to_dense()
          tensor([[5, 0, 6]])

  - func: >-
      sparse_csc_tensor(Data(a) ccol_indices, Data(a) row_indices, Data(a) values,
      int[]? size=None, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None,
      bool pin_memory=False, bool requires_grad=False, bool? check_invariants=None) -> Tensor(*)
    doc: |
      Build a sparse matrix, or a batch of them, column by column.

      Raises:
          IndexError: An index is out of bounds.
          ValueError: The parts differ in length or in dtype, or the indices are not sorted.

      Example:
          >>> opsmith.sparse_csc_tensor([0, 1, 1, 2], [0, 0], [5, 6]).to_dense()
          tensor([[5, 0, 6]])

  - func: >-
      sparse_bsr_tensor(Data(a) crow_indices, Data(a) col_indices, Data(a) values,
      int[]? size=None, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None,
      bool pin_memory=False, bool requires_grad=False, bool? check_invariants=None) -> Tensor(*)
    doc: |
      Build a sparse matrix of dense blocks, row by row. The indices count blocks.

      Raises:
          IndexError: An index is out of bounds.
          ValueError: The parts differ in length or in dtype, or the indices are not sorted.

      Example:
          >>> opsmith.sparse_bsr_tensor([0, 1], [1], [[[5, 6]]]).to_dense()
          tensor([[0, 0, 5, 6]])

  - func: >-
      sparse_bsc_tensor(Data(a) ccol_indices, Data(a) row_indices, Data(a) values,
      int[]? size=None, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None,
      bool pin_memory=False, bool requires_grad=False, bool? check_invariants=None) -> Tensor(*)
    doc: |
      Build a sparse matrix of dense blocks, column by column. The indices count blocks.

      Raises:
          IndexError: An index is out of bounds.
          ValueError: The parts differ in length or in dtype, or the indices are not sorted.

      Example:
          >>> opsmith.sparse_bsc_tensor([0, 0, 1], [0], [[[5, 6]]]).to_dense()
          tensor([[0, 0, 5, 6]])

  - func: >-
      sparse_compressed_tensor(Data(a) compressed_indices, Data(a) plain_indices, Data(a) values,
      int[]? size=None, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None,
      bool pin_memory=False, bool requires_grad=False, bool? check_invariants=None) -> Tensor(*)
    doc: |
      Build a sparse tensor in whichever compressed layout is named.

      Example:
          >>> opsmith.sparse_compressed_tensor([0, 1], [0], [5], layout=opsmith.sparse_csc).layout
          opsmith.sparse_csc

  - func: >-
      sparse_validate_coo_args(Data indices, Data values, int[]? size=None,
      bool? is_coalesced=None) -> ()
    python_module: sparse
    doc: |
      Raise what `sparse_coo_tensor` would for these arguments, if anything.

      Example:
          >>> opsmith.sparse.validate_coo_args([[0, -1]], [1.0, 2.0])
          Traceback (most recent call last):
          IndexError: sparse.validate_coo_args(): an index must not be negative, but indices[0, 1] is -1

  - func: >-
      sparse_validate_csr_args(Data crow_indices, Data col_indices, Data values,
      int[]? size=None) -> ()
    python_module: sparse
    doc: |
      Raise what `sparse_csr_tensor` would for these arguments, if anything.

      Example:
          >>> opsmith.sparse.validate_csr_args([0, 2], [0, 2], [5, 6], (1, 3))

  - func: >-
      sparse_validate_csc_args(Data ccol_indices, Data row_indices, Data values,
      int[]? size=None) -> ()
    python_module: sparse
    doc: |
      Raise what `sparse_csc_tensor` would for these arguments, if anything.

      Example:
          >>> opsmith.sparse.validate_csc_args([0, 2], [0, 2], [5, 6], (3, 1))

  - func: >-
      sparse_validate_bsr_args(Data crow_indices, Data col_indices, Data values,
      int[]? size=None) -> ()
    python_module: sparse
    doc: |
      Raise what `sparse_bsr_tensor` would for these arguments, if anything.

      Example:
          >>> opsmith.sparse.validate_bsr_args([0, 1], [1], [[[5, 6]]], (1, 4))

  - func: >-
      sparse_validate_bsc_args(Data ccol_indices, Data row_indices, Data values,
      int[]? size=None) -> ()
    python_module: sparse
    doc: |
      Raise what `sparse_bsc_tensor` would for these arguments, if anything.

      Example:
          >>> opsmith.sparse.validate_bsc_args([0, 1], [1], [[[5, 6]]], (2, 2))

  - func: >-
      sparse_validate_compressed_args(Data compressed_indices, Data plain_indices, Data values,
      int[]? size=None, Layout? layout=None) -> ()
    python_module: sparse
    doc: |
      Raise what `sparse_compressed_tensor` would for these arguments, if anything.

      Example:
          >>> opsmith.sparse.validate_compressed_args([0, 1], [0], [5], None, opsmith.sparse_csr)

  - func: sparse_from_scipy(object array, /) -> Tensor
    python_module: sparse
    dispatch: {Python: _scipy.from_scipy}
    doc: |
      Take one of SciPy's sparse arrays or matrices.

      CSR, CSC and BSR keep their format. They share all their memory if their indices are sorted and
      distinct, and else are put in order in a copy. COO shares its values. Other formats become COO.

      Args:
          array: It is never changed.

      Raises:
          ValueError: It is no sparse array of SciPy's, or is damaged.

  - func: sparse_to_scipy(Tensor self, /) -> object
    python_module: sparse
    dispatch: {Python: _scipy.to_scipy}
    doc: |
      Give SciPy's sparse array of the same format, over the same memory.

      SciPy has no BSC, which becomes BSR, and no batches, which become COO.

      Args:
          input: A sparse tensor on the CPU, without dense dimensions.
