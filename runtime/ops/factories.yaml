args:
  size: The length of each dimension.
  dtype: The type of the elements. None means that of `out`, or else the default dtype.
  layout: None or `strided`.
  device: Where to allocate. None means the device of a tensor among the arguments, or the CPU.
  pin_memory: Must be False. There is no pinned memory.
  requires_grad: Whether gradients are to be computed for the new tensor.
ops:
  - func: >-
      empty(SymInt[] size, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None,
      bool pin_memory=False, bool requires_grad=False, MemoryFormat? memory_format=None) -> Tensor
    variants: function, out
    result: {shape: "[*size]", strides: memory_format}
    dispatch: {CompositeExplicitAutograd: empty}
    doc: |
      Allocate a tensor and leave its elements unset.

      Args:
          memory_format: The order of the dimensions in memory. None means `contiguous_format`.

      Example:
          >>> opsmith.empty(2, 3).size()
          opsmith.Size([2, 3])

  - func: >-
      empty_permuted(SymInt[] size, int[] physical_layout, *, ScalarType? dtype=None,
      Layout? layout=None, Device? device=None, bool pin_memory=False, bool requires_grad=False)
      -> Tensor
    result: {shape: "[*size]", strides: empty_permuted_strides}
    doc: |
      Allocate a tensor whose dimensions lie in memory in a given order, and leave it unset.

      If every length exceeds 1, `dim_order` gives that order back.

      Args:
          physical_layout: Each dimension once, the outermost first.
          dtype: The type of the elements. None means the default dtype.

      Example:
          >>> opsmith.empty_permuted((2, 3, 4), (2, 0, 1)).stride()
          (3, 1, 6)

  - func: >-
      zeros(SymInt[] size, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None,
      bool pin_memory=False, bool requires_grad=False) -> Tensor
    variants: function, out
    result: "[*size]"
    doc: |
      Make a tensor whose elements are all 0.

      Example:
          >>> opsmith.zeros(2, 3)
          tensor([[0., 0., 0.],
                  [0., 0., 0.]])

  - func: >-
      ones(SymInt[] size, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None,
      bool pin_memory=False, bool requires_grad=False) -> Tensor
    variants: function, out
    result: "[*size]"
    doc: |
      Make a tensor whose elements are all 1.

      Example:
          >>> opsmith.ones([3], dtype=opsmith.int32)
          tensor([1, 1, 1], dtype=opsmith.int32)

  - func: >-
      full(SymInt[] size, Scalar fill_value, *, ScalarType? dtype=None, Layout? layout=None,
      Device? device=None, bool pin_memory=False, bool requires_grad=False) -> Tensor
    variants: function, out
    result: {shape: "[*size]", dtype: dtype or promote(fill_value)}
    doc: |
      Make a tensor whose elements are all one number.

      Args:
          fill_value: That number. It must fit in the dtype.
          dtype: The type of the elements. None means that of `out`, or else of `fill_value`.

      Example:
          >>> opsmith.full((2,), 7)
          tensor([7, 7])

  - func: >-
      arange(Scalar end, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None,
      bool pin_memory=False, bool requires_grad=False) -> Tensor
    variants: function, out
    dtypes: [integer, floating]
    result: {shape: arange_shape, dtype: dtype or widened(promote(end))}
    dispatch: {"CPU, CUDA": arange_kernel}
    doc: |
      Count from `start`, or from 0, in even steps that stop short of `end`.

      Args:
          start: The first value.
          end: The bound, which is left out.
          step: The distance from one value to the next. It must lead towards `end`.
          dtype: The type of the elements. None means that of `out`, or else `int64` if all the
              arguments are integers, and the default dtype if not.

      Example:
          >>> opsmith.arange(3)
          tensor([0, 1, 2])
          >>> opsmith.arange(1, 0, -0.5)
          tensor([1.0000, 0.5000])
  - func: >-
      arange.start_step(Scalar start, Scalar end, Scalar step=1, *, ScalarType? dtype=None,
      Layout? layout=None, Device? device=None, bool pin_memory=False, bool requires_grad=False)
      -> Tensor
    variants: function, out
    dtypes: [integer, floating]
    result: {shape: arange_shape, dtype: "dtype or widened(promote(start, end, step))"}
    dispatch: {"CPU, CUDA": arange_start_step_kernel}

  - func: >-
      linspace(TensorOrScalar start, TensorOrScalar end, int steps, *, ScalarType? dtype=None,
      Layout? layout=None, Device? device=None, bool pin_memory=False, bool requires_grad=False)
      -> Tensor
    variants: function, out
    dtypes: [integer, floating, complex]
    result: {shape: "[steps]", dtype: dtype or linspace_dtype(...)}
    dispatch: {"CPU, CUDA": linspace_kernel}
    derivatives:
      start: (grad * linspace(1, 0, steps, dtype=grad.dtype, device=grad.device)).sum()
      end: (grad * linspace(0, 1, steps, dtype=grad.dtype, device=grad.device)).sum()
    doc: |
      Make evenly spaced values from `start` to `end`, both included.

      Args:
          start: The first value: a number, or a tensor without dimensions.
          end: The last value.
          steps: How many values to make.
          dtype: The type of the elements. None means that of `out`, or else the default dtype, or
              its complex counterpart if an end is complex.

      Example:
          >>> opsmith.linspace(0, 1, 3)
          tensor([0.0000, 0.5000, 1.0000])

  - func: >-
      eye(SymInt n, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None,
      bool pin_memory=False, bool requires_grad=False) -> Tensor
    variants: function, out
    result: "[n, n]"
    doc: |
      Make a matrix with ones on its diagonal and zeros elsewhere.

      Args:
          n: The number of rows.
          m: The number of columns, which is otherwise `n`.

      Example:
          >>> opsmith.eye(2, 3)
          tensor([[1., 0., 0.],
                  [0., 1., 0.]])
  - func: >-
      eye.m(SymInt n, SymInt m, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None,
      bool pin_memory=False, bool requires_grad=False) -> Tensor
    variants: function, out
    result: "[n, m]"
