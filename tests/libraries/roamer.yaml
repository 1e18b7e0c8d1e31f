library: roamer
arrays: [numpy, torch, jax, dask]
args:
  x: Any.
  a: Any.
  b: Any.
enums:
  Side: {values: [left, right], doc: A side.}
structs:
  Knobs:
    fields: [float gain=1, 'str? name=None', 'int[] steps=[]', Side side=left]
    doc: "Plain values.\n\nAttributes:\n  gain: A.\n  name: B.\n  steps: C.\n  side: D."
ops:
  - func: squares(Tensor x, *, Scalar scale=1) -> (Tensor plain, Tensor scaled)
    equals: dot(x, x), dot(x, x) * scale
    doc: "Sum the squares of each row.\n\nArgs:\n  scale: A factor."
  - func: dot(Tensor a, Tensor b) -> Tensor
    variants: function, out
    dtypes: [bfloat16, float32, float64]
    shapes: {"a, b": "[..., n]"}
    result: "[...]"
    autocast: lower
    derivatives:
      a: grad[..., None] * b
      b: grad[..., None] * a
    doc: Multiply rows.
  - func: times(Tensor a, TensorOrScalar b) -> Tensor
    dtypes: {a: [bfloat16, float32, float64, complex128]}
    result: like(a)
    autocast: promote
    derivatives:
      a: times(grad, b.conj())
      b: times(grad, a.conj())
    doc: Multiply elements.
  - func: echo(Tensor x, Scalar number, str text, int[] ints, bool? flag, Side side, Knobs knobs) -> Tensor
    dtypes: [float32]
    result: {shape: "[10]", dtype: float32}
    doc: |
      Give a number for each argument.

      Args:
          number: A.
          text: B.
          ints: C.
          flag: D.
          side: E.
          knobs: F.
  - func: total(Tensor[] x, bool count=False) -> (Tensor sum, Tensor? count)
    dtypes: [float32]
    result:
      - {shape: "[]", fill: 1, dtype: float32}
      - {shape: "[] if count", dtype: int64}
    derivatives:
      x: "[grad.sum + 0 * x[0], grad.sum + 0 * x[1]]"
    doc: |
      Add 1 and all elements.

      Args:
          count: Whether to count them too.
  - func: tally(Tensor x, int? bins=None, *, Tensor(a!)? out=None) -> Tensor(a!)
    dtypes: {x: [int32]}
    shapes: {x: [n]}
    result: {shape: "[bins or dynamic()]", dtype: int64, fill: 0}
    doc: |
      Count each number.

      Args:
          bins: How many there are.
          out: What to add to.
  - func: positives(Tensor x) -> Tensor
    dtypes: [float32]
    shapes: {x: [n]}
    result: "[dynamic(max=n)]"
    doc: Keep those above 0.
  - func: by_columns(Tensor x) -> Tensor
    dtypes: [float32]
    shapes: {x: [m, n]}
    result: {shape: like(x), strides: column_strides}
    doc: Copy, through the result's memory.
  - func: first(Tensor x) -> float
    dtypes: [float32]
    doc: Read an element.
  - func: calls() -> int
    doc: Count the calls of `dot` since the last of these.
  - func: threads(Tensor x) -> (int count, int of_torch)
    dtypes: [float32]
    doc: Count the threads of a loop, and those of them that are in a region of OpenMP.
  - func: set_num_threads(int x) -> ()
    doc: Limit them.
