args:
  input: The left factor.
  mat2: The right factor, of the same dtype.
ops:
  - func: matmul(Tensor self, Tensor other) -> Tensor
    <<: &product
      variants: function, method, out
      dtypes: {self.dtype: [integer, floating, complex]}
    operator: "@"
    result: matmul_shape
    dispatch: {"CPU, CUDA": matmul_kernel, Sparse: matmul_sparse}
    derivatives:
      self: _backward.of_left_factor(grad, self.ndim, other)
      other: _backward.of_right_factor(grad, self, other.ndim)
    doc: |
      Multiply matrices, vectors, or batches of matrices.

      A vector counts as a row on the left and as a column on the right, and the result lacks that
      dimension. Dimensions before the last two are broadcast.

      Args:
          other: The right factor, of the same dtype.

      Example:
          >>> opsmith.tensor([[1, 2], [3, 4]]) @ opsmith.tensor([1, 10])
          tensor([21, 43])

  - func: mm(Tensor self, Tensor mat2) -> Tensor
    <<: *product
    shapes: {self: [m, k], mat2: [k, n]}
    result: matmul_shape
    dispatch: {"CPU, CUDA": matmul_kernel, Sparse: matmul_sparse}
    derivatives: {self: grad @ mat2.conj().t(), mat2: self.conj().t() @ grad}
    doc: |
      Multiply two matrices.

      Example:
          >>> opsmith.mm(opsmith.ones(1, 3), opsmith.ones(3, 2))
          tensor([[3., 3.]])

  - func: bmm(Tensor self, Tensor mat2) -> Tensor
    <<: *product
    shapes: {self: [b, m, k], mat2: [b, k, n]}
    result: matmul_shape
    dispatch: {"CPU, CUDA": matmul_kernel, Sparse: matmul_sparse}
    derivatives:
      self: grad @ mat2.conj().transpose(1, 2)
      mat2: self.conj().transpose(1, 2) @ grad
    doc: |
      Multiply the matrices of two batches of one length, pair by pair.

      Example:
          >>> opsmith.bmm(opsmith.ones(5, 2, 3), opsmith.ones(5, 3, 4)).shape
          opsmith.Size([5, 2, 4])

  - func: mv(Tensor self, Tensor vec) -> Tensor
    <<: *product
    shapes: {self: [m, k], vec: [k]}
    result: matmul_shape
    dispatch: {"CPU, CUDA": matmul_kernel, Sparse: matmul_sparse}
    derivatives:
      self: outer(grad, vec.conj())
      vec: grad @ self.conj()
    doc: |
      Multiply a matrix by a vector.

      Args:
          vec: The vector, of the same dtype.

      Example:
          >>> opsmith.mv(opsmith.ones(2, 3), opsmith.ones(3))
          tensor([3., 3.])

  - func: dot(Tensor self, Tensor tensor) -> Tensor
    <<: *product
    shapes: {self: [n], tensor: [n]}
    result: matmul_shape
    dispatch: {"CPU, CUDA": matmul_kernel}
    derivatives: {self: grad * tensor.conj(), tensor: grad * self.conj()}
    doc: |
      Add up the products of the elements of two vectors. Neither is conjugated.

      Args:
          tensor: The other vector, of the same length and dtype.

      Example:
          >>> opsmith.dot(opsmith.arange(3), opsmith.arange(3))
          tensor(5)

  - func: outer(Tensor self, Tensor vec2) -> Tensor
    variants: function, method, out
    shapes: {self: [m], vec2: [n]}
    result: {shape: [m, n], dtype: "promote(self, vec2)"}
    dispatch: {"CPU, CUDA": outer_kernel}
    derivatives: {self: (grad * vec2.conj()).sum(1), vec2: (grad.t() * self.conj()).sum(1)}
    doc: |
      Multiply each element of one vector by each of another. Dtypes are promoted.

      Args:
          input: One element for each row.
          vec2: One element for each column.

      Example:
          >>> opsmith.outer(opsmith.tensor([1, 2]), opsmith.tensor([1, 10]))
          tensor([[ 1, 10],
                  [ 2, 20]])

  - func: addmm(Tensor self, Tensor mat1, Tensor mat2, *, Scalar beta=1, Scalar alpha=1) -> Tensor
    <<: *product
    variants: function, method, out, inplace
    shapes: {mat1: [m, k], mat2: [k, n]}
    result: addmm_shape
    dispatch: {"CPU, CUDA": addmm_kernel}
    derivatives:
      self: _backward.scaled(grad, beta)
      mat1: _backward.scaled(grad @ mat2.conj().t(), alpha)
      mat2: _backward.scaled(mat1.conj().t() @ grad, alpha)
    doc: |
      Give `beta * input + alpha * (mat1 @ mat2)`.

      Args:
          input: It is broadcast to the shape of the product. If `beta` is 0, it is not read.
          mat1: The left factor.
          beta: The factor of `input`.
          alpha: The factor of the product.

      Example:
          >>> opsmith.addmm(opsmith.ones(2), opsmith.ones(1, 3), opsmith.ones(3, 2), alpha=2)
          tensor([[7., 7.]])
