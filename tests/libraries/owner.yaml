library: owner
arrays: [own]
ops:
  - func: echo_int(int x) -> int
    doc: &takes_x "Look at x.\n\nArgs:\n  x: What to look at."
  - func: echo_float(float x) -> float
    doc: *takes_x
  - func: echo_bool(bool x) -> bool
    doc: *takes_x
  - func: echo_scalar(Scalar x) -> Scalar
    doc: *takes_x
  - func: echo_str(str x) -> str
    doc: *takes_x
  - func: echo_ints(int[] x) -> int[]
    doc: *takes_x
  - func: echo_grid(int[][] x) -> int[][]
    doc: *takes_x
  - func: echo_floats(float[]? x) -> float[]?
    doc: *takes_x
  - func: echo_words(str[] x) -> str[]
    doc: *takes_x
  - func: echo_tensors(Tensor?[] x) -> Tensor?[]
    doc: *takes_x
  - func: echo_size(Size x) -> Size
    doc: *takes_x
  - func: echo_dtype(ScalarType x) -> ScalarType
    doc: *takes_x
  - func: echo_layout(Layout x) -> Layout
    doc: *takes_x
  - func: echo_format(MemoryFormat x) -> MemoryFormat
    doc: *takes_x
  - func: echo_device(Device x) -> Device
    doc: *takes_x
  - func: echo_pair(int[2] x=3) -> int[]
    doc: *takes_x
  - func: draw(Generator x) -> (int seed, int count)
    doc: *takes_x
  - func: defaults(int cap=0x7FFF, float floor=-0., float top=inf, str text="a\"\\??/\né", int[] dims=[-2,-1], ScalarType type=long, Device on="cuda:1", Scalar flag=True) -> (int, float, float, str, int[], ScalarType, Device, Scalar)
    doc: "Give the defaults.\n\nArgs:\n  cap: Any.\n  floor: Any.\n  top: Any.\n  text: Any.\n  dims: Any.\n  type: Any.\n  on: Any.\n  flag: Any."
  - func: passing(int a, /, int from=2, *, int class=3) -> int[]
    doc: "Give the arguments.\n\nArgs:\n  a: Any.\n  from: Any.\n  class: Any."
  - func: which.scalar(Scalar x) -> str
    doc: *takes_x
  - func: which.float(float x) -> str
  - func: which.int(int x) -> str
  - func: which.ints(int[] x) -> str
  - func: which.str(str x) -> str
  - func: late.int(int a, int b) -> str
    doc: "Tell the overloads apart by the last argument.\n\nArgs:\n  a: Any.\n  b: Any."
  - func: late.float(float a, str b) -> str
  - func: find(Tensor self, *, bool as_tuple=False) -> int
    choices: {as_tuple: [false]}
    variants: function, method
    doc: "Give the shape or its length.\n\nArgs:\n  self: Any.\n  as_tuple: Any."
  - func: find.tuple(Tensor self, *, bool as_tuple) -> int[]
    choices: {as_tuple: [true]}
    variants: function, method
  - func: answer(str? x=None) -> int
    choices: {x: [no, on, 1.0, two words]}
    doc: *takes_x
  - func: linalg_rank(Tensor x) -> int
    python_module: linalg
    doc: *takes_x
  - func: old() -> ()
    deprecated: Use "new" at 100%s.
    doc: Do nothing.
  - func: fail(str x) -> ()
    choices: {x: [value, index, runtime, standard, unknown, memory, threads]}
    doc: *takes_x
  - func: sub(Tensor self, TensorOrScalar other) -> Tensor
    variants: method
    operator: "-"
    dtypes: [float32, float64]
    result: broadcast(self, other, dtype=promote(self, other))
    doc: "Subtract.\n\nArgs:\n  self: Any.\n  other: Any."
  - func: neg(Tensor self) -> Tensor
    variants: method
    operator: "-"
    dtypes: [float32]
    result: like(self)
    doc: "Negate.\n\nArgs:\n  self: Any."
  - func: eq(Tensor self, Tensor other) -> Tensor
    variants: method
    operator: "=="
    dtypes: [float32]
    result: broadcast(self, other, dtype=bool)
    doc: "Compare.\n\nArgs:\n  self: Any.\n  other: Any."
  - func: count(int n, *, ScalarType? dtype=None) -> Tensor
    variants: function, out
    dtypes: [int32, float32]
    result: [n]
    doc: "Count from 0.\n\nArgs:\n  n: Any.\n  dtype: Any."
  - func: scaled(Tensor self, Scalar by) -> Tensor
    variants: method
    operator: "*"
    dtypes: [float32]
    result: like(self)
    doc: "Multiply.\n\nArgs:\n  by: Any."
  - func: negate_if_(Tensor(a!) self, bool by) -> Tensor(a!)
    variants: method
    operator: "*"
    dtypes: [float32]
    doc: "Negate, or not.\n\nArgs:\n  by: Any."
