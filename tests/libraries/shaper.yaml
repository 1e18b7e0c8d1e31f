library: shaper
arrays: [numpy, torch, opsmith]
args:
  {a: Any., b: Any., x: Any., y: Any., k: Any., out: Any., bins: Any., dim: Any., how: Any.,
   bias: Any., flag: Any., value: Any., starts: Any., parts: Any., axis: Any., dtype: Any.}
ops:
  - func: distances(Tensor a, Tensor b, Tensor? bias=None) -> Tensor
    variants: function, out
    dtypes: [float32, float64]
    shapes: {a: "[..., m, 3]", b: "[..., n, 3]", bias: "[...]"}
    result: "[..., m, n]"
    derivatives:
      a: 2 * (a * grad.sum(-1, True) - grad @ b)
      bias: grad.reshape((*grad.shape[:-2], m * n)).sum(-1)
    doc: Square the distances between points, and add a bias.
  - func: add(Tensor a, Tensor b) -> Tensor
    variants: function, inplace
    dtypes: [float64]
    shapes: {"a, b": "[..., n]"}
    result: like(a, fill=1)
    doc: Add two arrays to ones.
  - func: raise_(Tensor(a!) y, Tensor x) -> ()
    dtypes: [float64]
    shapes: {"y, x": "[..., n]"}
    doc: Add x to y.
  - func: lengths(Tensor starts, Tensor x, int k=1, Tensor? a=None, Tensor? b=None) -> Tensor
    dtypes: [int64]
    shapes: {starts: [n + 1], x: [k * n, 2 * p], a: [q, n], b: [q]}
    result: {shape: [n, p, q or 7], fill: k}
    doc: Do nothing but fill.
  - func: count(Tensor x, int dim=-1, int? bins=None) -> Tensor
    dtypes: [int64]
    result: {shape: "resize(x, dim, bins or dynamic())", dtype: int64, fill: 0}
    doc: Count how often each value occurs.
  - func: misbehave(Tensor x, str how) -> Tensor
    shapes: {x: [n]}
    choices: {how: [well, twice, never, much, negative, sizes, elsewhere, late]}
    result: "[dynamic(max=n), 2, dynamic()]"
    doc: Allocate a result of any dtype, or fail to.
  - func: optionals(Tensor x, Tensor? bias, bool flag=False) -> (Tensor x, Tensor? bias, Tensor? flag)
    dtypes: [float64]
    shapes: {bias: [q]}
    result:
      - like(x)
      - like(bias) if bias
      - {shape: "[dynamic()] if flag", dtype: int64, fill: 5}
    derivatives: {x: grad.x, bias: "grad.bias * q"}
    doc: Copy x, multiply the bias by its length, and give one 5.
  - func: filled(Tensor x, Scalar value) -> (Tensor, Tensor, Tensor)
    result:
      - like(x, fill=value)
      - like(x, dtype=int32, fill=-inf)
      - {shape: [], dtype: float32, fill: nan}
    doc: Do nothing but fill.
  - func: accumulate(Tensor x, *, Tensor(a!)? out=None) -> Tensor(a!)
    dtypes: [float64]
    result: like(x, fill=0)
    derivatives: {x: grad, out: grad}
    doc: Add x to out.
  - func: reversed_rows(Tensor x) -> Tensor
    dtypes: [int64]
    shapes: {x: "[..., n]"}
    result: like(x)
    doc: Reverse each row through scratch memory, which is read only after the loop.
  - func: widths() -> int[]
    doc: Give the size of a vector, by `vectorized` and by `isa`.
  - func: ascending(Tensor x) -> float
    dtypes: [float64]
    shapes: {x: [n]}
    doc: |
      Give the last of at least five ascending numbers.

      Example:
          >>> shaper.ascending(np.array([1.0, 2.0, 3.0, 4.0, np.inf]))
          inf
  - func: narrow(Tensor x, ScalarType dtype=float8_e4m3fn) -> Tensor
    dtypes: {x: [float32]}
    result: like(x)
    doc: Convert.
  - func: widen(Tensor x) -> Tensor
    dtypes: [float32, bfloat16, float8_e4m3fn, float8_e5m2]
    result: like(x, dtype=float32)
    doc: Convert.
  - func: tail(Tensor(a) x) -> Tensor(a)
    doc: View all but the first element.

  - func: np_add(Tensor a, Tensor b) -> Tensor
    conventions: numpy
    variants: function, out, inplace
    dtypes: [int32, float32, int64, float64, complex128]
    result: broadcast(a, b)
    doc: Add.
  - func: np_half(Tensor x) -> Tensor
    conventions: numpy
    dtypes: [float32, float64]
    result: like(x, dtype=floating(x.dtype))
    doc: Halve.
  - func: np_any(Tensor x, int? axis=None) -> Tensor
    conventions: numpy
    dtypes: [bool]
    result: reduce(x, axis)
    doc: Give true.
  - func: np_ones(int k, ScalarType? dtype=None) -> Tensor
    conventions: numpy
    result: {shape: [k], fill: 1}
    doc: Give ones.
  - func: np_count(Tensor[] parts) -> int
    conventions: numpy
    doc: Count the elements.
  - func: np_count.one(int k) -> int
