library: frozen
arrays: [numpy, torch, opsmith]
doc: A library that uses each key of format 1, and the kernel API.
args: {x: An array., y: Another., dim: A dimension., generator: Any., dtype: Any.}
ops:
  - func: shift(Tensor x, /, Scalar by, *, str mode="up") -> Tensor
    variants: function, out, inplace
    dtypes: &reals [float32, float64]
    result: like(x, strides=follow(x))
    choices: {mode: [up, down]}
    dispatch: {CPU: shift_cpu}
    derivatives: {x: grad}
    doc: |
      Add or subtract a number.

      Args:
          by: The number.
          mode: Which of the two.

      Returns:
          A new array.

      Example:
          >>> frozen.shift(np.zeros(1), 2)
          array([2.])
  - func: blend(Tensor x, Tensor y) -> Tensor
    dtypes: {"promote(x, y)": *reals}
    result: broadcast(x, y, dtype=promote(x, y))
    doc: Add two arrays.
  - func: rows_peak(Tensor x, int dim) -> (Tensor value, Tensor index)
    python_module: rows
    dtypes: *reals
    result:
      - reduce(x, dim)
      - reduce(x, dim, dtype=int64)
    doc: Find the greatest.
  - {func: "first(Tensor(a) x) -> Tensor(a)", doc: View the first row.}
  - func: doubled(Tensor x) -> Tensor
    result: "[2 * x.numel()]"
    doc: Repeat a vector.
  - {func: "count_(Tensor(a!) x) -> Tensor(a!)", dtypes: [int64], doc: Number the elements.}
  - func: describe(Tensor x, Generator generator, ScalarType dtype) -> (str, int, int[])
    deprecated: Look at the array itself.
    doc: Tell a few things.
