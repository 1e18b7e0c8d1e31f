library: odd
doc: A library with *odd* docs. See `norm`.
ops:
  - func: >-
      norm(Tensor x, Tensor idx, str mode="a`b\\c <b> ) -> *x*", float from=1e-3,
      ScalarType d=long, *, bool tensor=False) -> (Tensor values, int int)
    dtypes: {x: [float32, float64], idx: [int32, int64]}
    result: norm_shape
    dispatch: {CPU: norm_cpu, CUDA: norm_cuda}
    deprecated: Use `index` <b>now</b>.
    doc: |
      Compute $\|x\|_2$ of `x` for $5 or $6.

      See `index()`, `linalg_det`, `Tensor.flip`, `odd.search` and `nothing`:
      - a row, with
        two lines
      - $\text{<script>alert(1)</script>}$

      $$\frac12 \sum_i x_i$$

      .. raw:: html
      <script>alert(2)</script> :ref: {{ x }} {% if %} """ ''' -- ... C:\new\table
      http://example.com a@b.com *stars* **more** name_ |sub| [1]_ ends::

      Args:
          x: <i>x</i>
          idx: Indices.
          mode: A mode.
          from: A start.
          d: A dtype.
          tensor: `tensor` is a parameter here.

      Returns:
          Two things.

      Raises:
          ValueError: It is *bad*.

      Note:
          A note.

      Example:
          Print it:

          >>> print('<b>*x*</b> `` {{ y }} \\ """')
          <b>*x*</b> `` {{ y }} \ """

  - {func: "tensor() -> int", doc: Make.}
  - {func: "index() -> int", doc: Index.}
  - {func: "search() -> int", doc: Search.}
  - {func: "Norm() -> ()", doc: A. Upper., dispatch: {CUDA: upper_cuda}}
  - {func: "linalg_det() -> float", python_module: linalg, doc: Det.}
  - {func: "tensor_flip() -> bool", python_module: tensor_, doc: Flip.}
  - {func: "flip(Tensor(a) self) -> Tensor(a)", variants: method, doc: Flip.}
