args:
  size: The length of each dimension.
  low: The least value. Without it, that is 0.
  high: One more than the greatest value.
  generator: Where the numbers come from. None means `default_generator`.
  dtype: The type of the elements. None means that of `out`, or else the default dtype.
  layout: None or `strided`.
  device: Where to allocate. None means the device of a tensor among the arguments, or the CPU.
  pin_memory: Must be False. There is no pinned memory.
  requires_grad: Whether gradients are to be computed for the new tensor.
  input: The tensor whose shape is taken.
  memory_format: The order of the dimensions in memory. None keeps that of `input`.
ops:
  - func: >-
      rand(SymInt[] size, *, Generator? generator=None, ScalarType? dtype=None, Layout? layout=None,
      Device? device=None, bool pin_memory=False, bool requires_grad=False) -> Tensor
    variants: function, out
    result: "[*size]"
    dtypes: &inexact [floating, complex]
    dispatch: {"CPU, CUDA": rand_kernel}
    doc: |
      Draw numbers evenly from 0 up to, but without, 1. A complex number has two such parts.

      Example:
          >>> t = opsmith.rand(100)
          >>> ((0 <= t) & (t < 1)).all()
          tensor(True)

  - func: >-
      randn(SymInt[] size, *, Generator? generator=None, ScalarType? dtype=None,
      Layout? layout=None, Device? device=None, bool pin_memory=False, bool requires_grad=False)
      -> Tensor
    variants: function, out
    result: "[*size]"
    dtypes: *inexact
    dispatch: {"CPU, CUDA": randn_kernel}
    doc: |
      Draw numbers from the normal distribution with the mean 0 and the variance 1.

      Each part of a complex number has half of that variance.

      Example:
          >>> opsmith.randn(100_000, generator=opsmith.Generator()).std().round(decimals=1)
          tensor(1.)

  - func: >-
      randint(SymInt high, SymInt[] size, *, Generator? generator=None, ScalarType? dtype=None,
      Layout? layout=None, Device? device=None, bool pin_memory=False, bool requires_grad=False)
      -> Tensor
    variants: function, out
    result: &integers {shape: "[*size]", dtype: dtype or int64}
    dispatch: {"CPU, CUDA": randint_kernel}
    doc: |
      Draw whole numbers evenly from `low` up to, but without, `high`.

      Args:
          dtype: A real dtype that holds each of those numbers exactly. None means that of `out`, or
              else `int64`.

      Example:
          >>> opsmith.randint(3, 4, (2,))
          tensor([3, 3])
  - func: >-
      randint.low(SymInt low, SymInt high, SymInt[] size, *, Generator? generator=None,
      ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool pin_memory=False,
      bool requires_grad=False) -> Tensor
    variants: function, out
    result: *integers
    dispatch: {"CPU, CUDA": randint_low_kernel}

  - func: >-
      rand_like(Tensor self, *, Generator? generator=None, ScalarType? dtype=None,
      Layout? layout=None, Device? device=None, bool pin_memory=False, bool requires_grad=False,
      MemoryFormat? memory_format=None) -> Tensor
    result: &like like(self, strides=preserve(self, memory_format))
    dtypes: {dtype or self.dtype: *inexact}
    dispatch: {"CPU, CUDA": rand_like_kernel}
    derivatives: none
    doc: |
      Draw numbers as `rand` does, with the shape of a tensor.

      Args:
          dtype: The type of the elements. None means that of `input`.

      Example:
          >>> opsmith.rand_like(opsmith.ones(2, 3).T).stride()
          (1, 3)

  - func: >-
      randn_like(Tensor self, *, Generator? generator=None, ScalarType? dtype=None,
      Layout? layout=None, Device? device=None, bool pin_memory=False, bool requires_grad=False,
      MemoryFormat? memory_format=None) -> Tensor
    result: *like
    dtypes: {dtype or self.dtype: *inexact}
    dispatch: {"CPU, CUDA": randn_like_kernel}
    derivatives: none
    doc: |
      Draw numbers as `randn` does, with the shape of a tensor.

      Args:
          dtype: The type of the elements. None means that of `input`.

      Example:
          >>> opsmith.randn_like(opsmith.ones(2, 3)).shape
          opsmith.Size([2, 3])

  - func: >-
      randint_like(Tensor self, SymInt high, *, Generator? generator=None, ScalarType? dtype=None,
      Layout? layout=None, Device? device=None, bool pin_memory=False, bool requires_grad=False,
      MemoryFormat? memory_format=None) -> Tensor
    result: *like
    dispatch: {"CPU, CUDA": randint_like_kernel}
    derivatives: none
    doc: |
      Draw whole numbers as `randint` does, with the shape of a tensor.

      Args:
          dtype: The type of the elements. None means that of `input`.

      Example:
          >>> opsmith.randint_like(opsmith.ones(2), 5, 6)
          tensor([5., 5.])
  - func: >-
      randint_like.tensor(Tensor self, Tensor high, *, Generator? generator=None,
      ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool pin_memory=False,
      bool requires_grad=False, MemoryFormat? memory_format=None) -> Tensor
    result: *like
    dispatch: {"CPU, CUDA": randint_like_tensor_kernel}
    derivatives: none
  - func: >-
      randint_like.low(Tensor self, SymInt low, SymInt high, *, Generator? generator=None,
      ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool pin_memory=False,
      bool requires_grad=False, MemoryFormat? memory_format=None) -> Tensor
    result: *like
    dispatch: {"CPU, CUDA": randint_like_low_kernel}
    derivatives: none

  - func: >-
      uniform_(Tensor(a!) self, float from=0, float to=1, *, Generator? generator=None)
      -> Tensor(a!)
    variants: method
    dtypes: *inexact
    dispatch: {"CPU, CUDA": uniform_kernel}
    derivatives: {self: zeros_like(grad)}
    doc: |
      Fill the tensor with numbers drawn evenly from an interval.

      Args:
          from_: The lower end, which is included.
          to: The upper end, which is not, unless it equals the lower.

      Example:
          >>> opsmith.empty(100).uniform_(2, 3).floor().mean()
          tensor(2.)

  - func: >-
      normal_(Tensor(a!) self, float mean=0, float std=1, *, Generator? generator=None)
      -> Tensor(a!)
    variants: method
    dtypes: *inexact
    dispatch: {"CPU, CUDA": normal_kernel}
    derivatives: {self: zeros_like(grad)}
    doc: |
      Fill the tensor with numbers drawn from a normal distribution.

      Args:
          mean: Its mean, which each part of a complex number has.
          std: Its standard deviation.

      Example:
          >>> opsmith.empty(2).normal_(5, 0)
          tensor([5., 5.])
