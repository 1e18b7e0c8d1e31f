library: borrower
arrays: [numpy, torch, opsmith]
ops:
  - func: clone(Tensor x) -> Tensor
    variants: function, out
    dtypes: all
    result: like(x)
    doc: &takes_x "Look at x.\n\nArgs:\n  x: What to look at."
  - func: arranged(Tensor x, MemoryFormat? format=None) -> Tensor
    dtypes: {promote(x): [float32, float64]}
    result: like(x, dtype=floating(x.dtype), strides=preserve(x, format))
    derivatives: {x: grad}
    doc: "Copy x.\n\nArgs:\n  x: Any.\n  format: Any."
  - func: flip(Tensor x) -> Tensor
    variants: function
    dtypes: [float64]
    result: like(x)
    doc: *takes_x
  - func: flip.out(Tensor x, *, Tensor(a!) out) -> Tensor(a!)
  - func: twice(Tensor x) -> Tensor
    variants: function, inplace
    dtypes: [float64]
    result: like(x)
    derivatives: {x: twice(grad)}
    doc: *takes_x
  - func: total(Tensor[] parts, Tensor? bias=None) -> Tensor
    dtypes: [float32, float64]
    result: shape_of_total
    derivatives: {parts: "[grad] * len(parts.shape)"}
    doc: "Add arrays of one shape.\n\nArgs:\n  parts: Any.\n  bias: Any."
  - func: take(Tensor x, Tensor index) -> Tensor
    dtypes: {x: [float32, float64], index: [int32, int64]}
    result: like(index, dtype=x.dtype)
    doc: "Pick elements of a row.\n\nArgs:\n  x: Any.\n  index: Any."
  - func: best(Tensor x, int dim=-1, bool keepdim=False) -> (Tensor value, Tensor index)
    variants: function, out
    dtypes: [float32, float64]
    result:
      - reduce(x, dim, keepdim)
      - reduce(x, dim, keepdim, dtype=int64)
    doc: "Find the greatest.\n\nArgs:\n  x: Any.\n  dim: Any.\n  keepdim: Any."
  - func: axpy_(Tensor(a!) y, Tensor x) -> ()
    dtypes: [float64]
    derivatives: {y: grad, x: grad}
    doc: "Add x to y.\n\nArgs:\n  y: Any.\n  x: Any."
  - func: clear_(Tensor(a!)[] x) -> Tensor(a!)[]
    doc: *takes_x
  - func: tail(Tensor(a) x) -> Tensor(a)
    dtypes: [float64]
    doc: *takes_x
  - func: pieces(int n, Tensor x) -> Tensor[]
    doc: "Make n copies.\n\nArgs:\n  n: Any.\n  x: Any."
  - func: first_of_copy(Tensor x) -> float
    doc: "Read an element of a copy, in memory that is kept between calls.\n\nArgs:\n  x: Any."
  - func: sized(Tensor x, int[] extra, int n) -> Tensor
    result: "[*x.shape[1:], *extra[:-1], x.numel() // n, -n % 5, max(x.ndim, len(extra)) * n]"
    doc: "Make zeros.\n\nArgs:\n  x: Any.\n  extra: Any.\n  n: Any."
  - func: collapsed(Tensor x, int[]? dims=None, bool keepdim=False) -> Tensor
    result: reduce(x, dims, keepdim)
    doc: "Make zeros.\n\nArgs:\n  x: Any.\n  dims: Any.\n  keepdim: Any."
  - func: ramp(int n) -> Tensor
    result: {shape: [n], dtype: int64}
    doc: "Count from 0.\n\nArgs:\n  n: Any."
  - func: blank(Tensor x, *, bool requires_grad=False) -> Tensor
    result: like(x)
    derivatives: none
    doc: "Give zeros.\n\nArgs:\n  x: Any.\n  requires_grad: Any."
  - func: old_sum(Tensor x) -> float
    dtypes: [float64]
    deprecated: Use `total`.
    doc: *takes_x
  - func: T(Tensor a, Tensor b, Tensor mask) -> (Tensor, Tensor)
    variants: function, out
    dtypes: [float32, float64]
    result:
      - broadcast(a, b, dtype=promote(a, b))
      - like(mask, dtype=bool)
    doc: "Add, and copy a mask.\n\nArgs:\n  a: Any.\n  b: Any.\n  mask: Any."
  - func: cast(Tensor x, ScalarType? dtype=None, str? mode=None) -> Tensor
    variants: function, out
    choices: {mode: [a, b]}
    result: like(x)
    doc: "Convert.\n\nArgs:\n  x: Any.\n  dtype: Any.\n  mode: Ignored."
