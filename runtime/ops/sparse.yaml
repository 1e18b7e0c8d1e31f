args:
  blocksize: The rows and columns of a block, for BSR and BSC. They must divide the matrix's.
  dense_dim: How many of the last dimensions stay dense. None means 0, or as many as are now.
  sparse_dim: How many of the first dimensions become sparse.
  layout: A sparse layout. None means `sparse_coo`.
  dtype: The type of the result's elements. None means the tensor's own.
ops:
  - func: is_sparse(Tensor self) -> bool
    variants: property
    dispatch: {Sparse: is_sparse}
    doc: Whether the layout is `sparse_coo`. For the others, look at `layout`.

  - func: nnz(Tensor self) -> int
    variants: method
    dispatch: {Sparse: nnz}
    layouts: [sparse_coo, sparse_csr, sparse_csc, sparse_bsr, sparse_bsc]
    doc: |
      Give the number of stored entries, or blocks, in each matrix of a batch.

      Example:
          >>> opsmith.eye(2).to_sparse().nnz()
          2

  - func: sparse_dim(Tensor self) -> int
    variants: method
    dispatch: {Sparse: sparse_dim}
    doc: |
      Give the number of dimensions that the indices stand for.

      Example:
          >>> opsmith.eye(2).to_sparse(1).sparse_dim()
          1

  - func: dense_dim(Tensor self) -> int
    variants: method
    dispatch: {Sparse: dense_dim}
    doc: |
      Give the number of last dimensions that each entry holds whole.

      Example:
          >>> opsmith.eye(2).to_sparse(1).dense_dim()
          1

  - func: indices(Tensor(a) self) -> Tensor(a)
    variants: method
    dispatch: {Sparse: indices}
    layouts: [sparse_coo]
    doc: |
      View the positions of a COO tensor's entries, as they are stored.

      Example:
          >>> opsmith.tensor([0, 5, 6]).to_sparse().indices()
          tensor([[1, 2]])

  - func: values(Tensor(a) self) -> Tensor(a)
    variants: method
    dispatch: {Sparse: values}
    layouts: [sparse_coo, sparse_csr, sparse_csc, sparse_bsr, sparse_bsc]
    doc: |
      View the values of a sparse tensor's entries, as they are stored.

      Example:
          >>> opsmith.tensor([0, 5, 6]).to_sparse().values()
          tensor([5, 6])

  - func: crow_indices(Tensor(a) self) -> Tensor(a)
    variants: method
    dispatch: {Sparse: crow_indices}
    layouts: [sparse_csr, sparse_bsr]
    doc: |
      View where each row starts, in a CSR or BSR tensor.

      Example:
          >>> opsmith.eye(2).to_sparse_csr().crow_indices()
          tensor([0, 1, 2])

  - func: col_indices(Tensor(a) self) -> Tensor(a)
    variants: method
    dispatch: {Sparse: col_indices}
    layouts: [sparse_csr, sparse_bsr]
    doc: |
      View the column of each entry, in a CSR or BSR tensor.

      Example:
          >>> opsmith.eye(2).to_sparse_csr().col_indices()
          tensor([0, 1])

  - func: ccol_indices(Tensor(a) self) -> Tensor(a)
    variants: method
    dispatch: {Sparse: ccol_indices}
    layouts: [sparse_csc, sparse_bsc]
    doc: |
      View where each column starts, in a CSC or BSC tensor.

      Example:
          >>> opsmith.eye(2).to_sparse_csc().ccol_indices()
          tensor([0, 1, 2])

  - func: row_indices(Tensor(a) self) -> Tensor(a)
    variants: method
    dispatch: {Sparse: row_indices}
    layouts: [sparse_csc, sparse_bsc]
    doc: |
      View the row of each entry, in a CSC or BSC tensor.

      Example:
          >>> opsmith.eye(2).to_sparse_csc().row_indices()
          tensor([0, 1])

  - func: is_coalesced(Tensor self) -> bool
    variants: method
    dispatch: {Sparse: is_coalesced}
    layouts: [sparse_coo, sparse_csr, sparse_csc, sparse_bsr, sparse_bsc]
    doc: |
      Tell whether the entries are known to be sorted and distinct, as compressed ones always are.

      Example:
          >>> opsmith.sparse_coo_tensor([[1, 1]], [2, 3]).is_coalesced()
          False

  - func: coalesce(Tensor(a) self) -> Tensor(a|*)
    variants: method
    dispatch: {"CPU, Sparse": coalesce}
    layouts: [sparse_coo, sparse_csr, sparse_csc, sparse_bsr, sparse_bsc]
    doc: |
      Sort the entries, and sum those at one position. A coalesced tensor is returned itself.

      Example:
          >>> opsmith.sparse_coo_tensor([[1, 0, 1]], [2, 3, 4]).coalesce().values()
          tensor([3, 6])

  - func: to_dense(Tensor(a) self, ScalarType? dtype=None) -> Tensor(a|*)
    variants: method
    dispatch: {Sparse: to_dense}
    derivatives: {self: grad}
    doc: |
      Give the tensor with its zeros stored. A dense one of that dtype is returned itself.

      Example:
          >>> opsmith.sparse_coo_tensor([[1]], [7], (3,)).to_dense()
          tensor([0, 7, 0])

  - func: >-
      to_sparse(Tensor(a) self, *, Layout? layout=None, int[2]? blocksize=None,
      int? dense_dim=None) -> Tensor(a|*)
    variants: method
    dispatch: {"CPU, Sparse": to_sparse}
    doc: |
      Convert to a sparse layout. A tensor that has it already is returned itself.

      A dense tensor's zeros are left out, and a sparse one's stored zeros stay. In a compressed
      layout, each matrix of a batch gets stored zeros until it has as many entries as the fullest.

      Example:
          >>> opsmith.tensor([0.0, 5.0]).to_sparse()
          tensor(indices=tensor([[1]]),
                 values=tensor([5.]),
                 size=(2,), nnz=1, layout=opsmith.sparse_coo)
  - func: to_sparse.dims(Tensor(a) self, int sparse_dim) -> Tensor(a|*)
    variants: method
    dispatch: {"CPU, Sparse": to_sparse_dims}

  - func: to_sparse_coo(Tensor(a) self) -> Tensor(a|*)
    variants: method
    dispatch: {"CPU, Sparse": to_sparse_coo}
    doc: |
      Convert to COO, as `to_sparse` does.

      Example:
          >>> opsmith.eye(2).to_sparse_coo().layout
          opsmith.sparse_coo

  - func: to_sparse_csr(Tensor(a) self, int? dense_dim=None) -> Tensor(a|*)
    variants: method
    dispatch: {"CPU, Sparse": to_sparse_csr}
    doc: |
      Convert to CSR, as `to_sparse` does.

      Example:
          >>> opsmith.eye(2).to_sparse_csr().values()
          tensor([1., 1.])

  - func: to_sparse_csc(Tensor(a) self, int? dense_dim=None) -> Tensor(a|*)
    variants: method
    dispatch: {"CPU, Sparse": to_sparse_csc}
    doc: |
      Convert to CSC, as `to_sparse` does.

      Example:
          >>> opsmith.eye(2).to_sparse_csc().values()
          tensor([1., 1.])

  - func: to_sparse_bsr(Tensor(a) self, int[2] blocksize, int? dense_dim=None) -> Tensor(a|*)
    variants: method
    dispatch: {"CPU, Sparse": to_sparse_bsr}
    doc: |
      Convert to BSR, as `to_sparse` does.

      Example:
          >>> opsmith.eye(2).to_sparse_bsr((2, 2)).nnz()
          1

  - func: to_sparse_bsc(Tensor(a) self, int[2] blocksize, int? dense_dim=None) -> Tensor(a|*)
    variants: method
    dispatch: {"CPU, Sparse": to_sparse_bsc}
    doc: |
      Convert to BSC, as `to_sparse` does.

      Example:
          >>> opsmith.eye(2).to_sparse_bsc((2, 2)).nnz()
          1
