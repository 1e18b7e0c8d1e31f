library: ongpu
arrays: [numpy, opsmith, jax, cupy]
args: {x: Any.}
ops:
  - func: reverse(Tensor x) -> Tensor
    variants: function, out
    dtypes: [int32, int64]
    result: like(x)
    dispatch: {CUDA: reverse_cuda}
    doc: Reverse a row.
  - func: note_place(Tensor(a!) x) -> ()
    dtypes: [int64]
    dispatch: {CPU: note_cpu, CUDA: note_cuda}
    doc: Write the current device and stream.
  - func: first(Tensor x) -> int
    dtypes: [int64]
    doc: Read an element on the CPU.
  - func: ends(Tensor x) -> (int, float)
    dtypes: [int64]
    shapes: {x: "[..., n]"}
    dispatch: {CUDA: ends_cuda}
    doc: Read the first element and the last.
  - func: last(Tensor x) -> Tensor
    dtypes: [int64]
    shapes: {x: [n]}
    result: {shape: "[2]", fill: 7}
    dispatch: {CUDA: last_cuda}
    doc: Put the last element first, by way of scratch memory.
