# The truth about the library. conftest.py departs from it, in the stub or in the binding, for each
# operator whose name says so.
library: planted
arrays: [numpy]
ops:
  - func: abort_on_negative(int x) -> int
    doc: &takes_x "Look at x.\n\nArgs:\n  x: What to look at."
  - func: spin_on_negative(int x) -> int
    doc: *takes_x

  - {func: "stub_wide(int x) -> int", doc: *takes_x}
  - {func: "stub_narrow(int x) -> int", doc: *takes_x}
  - {func: "stub_result(int x) -> int[]", doc: *takes_x}
  - {func: "stub_any(int x) -> int[]", doc: *takes_x}
  - {func: "stub_never(int x) -> int", doc: *takes_x}
  - {func: "stub_default(int x=1) -> int", doc: *takes_x}
  - {func: "stub_keyword(*, int x) -> int", doc: *takes_x}
  - {func: "stub_absent(int x) -> int", doc: *takes_x}
  - func: stub_dtype(Tensor x) -> Tensor
    dtypes: [float32]
    result: like(x, dtype=int64)
    doc: *takes_x

  - {func: "binding_wide(int x) -> int", doc: *takes_x}
  - {func: "binding_narrow(float x) -> int", doc: *takes_x}
  - {func: "binding_result(int x) -> int", doc: *takes_x}
  - {func: "binding_default(int x=1) -> int", doc: *takes_x}
  - {func: "binding_position(int x) -> int", doc: *takes_x}
  - {func: "binding_absent(int x) -> int", doc: *takes_x}

  - func: example_output(int x) -> int
    doc: |
      Give x.

      Args:
          x: What to give.

      Example:
          >>> planted.example_output(1)
          1
          >>> planted.example_output(2)
          3
  - func: example_error(int x) -> int
    doc: |
      Give x.

      Args:
          x: What to give.

      Example:
          >>> planted.example_error(missing)
          1
  - func: example_exit(int x) -> int
    doc: |
      Give x.

      Args:
          x: What to give.

      Example:
          >>> import os
          >>> os._exit(3)

  - func: sound(Tensor x, Tensor index, int dim) -> Tensor
    variants: function, out
    dtypes: {x: [float64], index: [int32]}
    result: like(index, dtype=x.dtype)
    doc: |
      Print a line, and make zeros if the arguments are just so.

      Args:
          x: A matrix.
          index: A row.
          dim: Zero.

      Example:
          >>> planted.sound(np.ones((2, 2)), np.ones(2, np.int32), 0)
          array([0., 0.])
  - {func: "unreachable(int x) -> int", doc: *takes_x}
