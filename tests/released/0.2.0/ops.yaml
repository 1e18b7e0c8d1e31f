library: second
arrays: [numpy, torch, jax, cupy, dask]
markup: markdown
doc: A library that uses each key and each part of the kernel API that **0.2.0** added.
args: {x: An array., y: Another., axis: A dimension., count: How many., by: A factor.}
ops:
  - func: inner(Tensor x, Tensor y) -> Tensor
    dtypes: &reals [float32, float64]
    shapes: {"x, y": "[..., n]"}
    result: "[...]"
    autocast: float32
    derivatives: {x: "grad[..., None] * y", y: "grad[..., None] * x"}
    added: 0.1
    changed: {0.2: It takes batches.}
    doc: |
      Multiply and add along the last dimension.

      Parameters
      ----------
      x, y : array_like
          The factors.

      See Also
      --------
      square : The same for one array.
  - {func: "square(Tensor a, /) -> Tensor", equals: "inner(a, a)", doc: "Square.\n\nArgs:\n    a: Any."}
  - func: gaps(Tensor x) -> Tensor
    conventions: numpy
    dtypes: [float64]
    shapes: {x: [n + 1]}
    result: "[n]"
    doc: Subtract each element from the next.
  - func: positive(Tensor x) -> Tensor
    dtypes: [float64]
    shapes: {x: [n]}
    result: {shape: "[dynamic(max=n)]", dtype: int64}
    doc: Find the positive elements.
  - func: tally(Tensor x, int? count=None) -> Tensor
    dtypes: [int64]
    shapes: {x: [n]}
    result: {shape: "[count or dynamic()]", fill: 0}
    doc: Count each value.
  - func: maybe(Tensor x, Tensor? y) -> (Tensor first, Tensor? second)
    dtypes: [float64]
    result: ["like(x, fill=1)", "like(y, fill=2) if y"]
    doc: Make one or two filled arrays.
  - func: gather(Tensor x, *, Tensor(a!)? out=None) -> Tensor(a!)
    dtypes: [float64]
    result: like(x, fill=0)
    doc: "Accumulate.\n\nArgs:\n    out: What to add to."
  - func: narrow(Tensor x) -> float
    dtypes: [float8_e4m3fn, float8_e5m2]
    shapes: {x: [1]}
    doc: Read a small number.
  - {func: "threads(int count) -> int", doc: Set the limit and read it.}
