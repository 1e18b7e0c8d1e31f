args:
  non_blocking: "Has no effect: a copy between devices always waits."
  copy: Makes a copy even where none is needed.
  input: The tensor to copy.
ops:
  - func: is_contiguous(Tensor self, MemoryFormat memory_format=contiguous_format) -> bool
    variants: method
    doc: |
      Tell whether the elements follow one another in memory, in the order of a format.

      Args:
          memory_format: `channels_last` and `channels_last_3d` hold only for 4 and 5 dimensions.

      Example:
          >>> opsmith.ones(2, 3).T.is_contiguous()
          False

  - func: contiguous(Tensor(a) self, MemoryFormat memory_format=contiguous_format) -> Tensor(a|*)
    variants: method
    derivatives: {self: grad}
    doc: |
      Give the tensor itself if it is contiguous in a format, and else a copy that is.

      Args:
          memory_format: The order that the dimensions must have in memory.

      Example:
          >>> opsmith.ones(2, 3, 4, 5).contiguous(opsmith.channels_last).stride()
          (60, 1, 15, 3)

  - func: clone(Tensor self, *, MemoryFormat? memory_format=None) -> Tensor
    variants: function, method
    dispatch: {Sparse: clone_sparse}
    result: like(self, strides=preserve(self, memory_format))
    derivatives: {self: grad}
    doc: |
      Copy the tensor into new memory.

      Args:
          memory_format: The order of the dimensions in memory. None keeps the tensor's own.

      Example:
          >>> opsmith.ones(2, 3).T.clone().stride()
          (1, 3)

  - func: >-
      to.dtype(Tensor(a) self, ScalarType dtype, bool non_blocking=False, bool copy=False, *,
      MemoryFormat? memory_format=None) -> Tensor(a|*)
    variants: method
    dispatch: {Sparse: to_dtype_sparse}
    derivatives: {self: grad}
    doc: |
      Convert the elements to another dtype, or give the tensor back itself if it has that one.

      A float loses its fraction on the way to an integer, and NaN becomes 0. A complex number loses
      its imaginary part on the way to a real one. An integer that does not fit wraps around.

      Args:
          dtype: The new type of the elements.
          memory_format: The order of the dimensions in memory. None keeps the tensor's own.

      Example:
          >>> opsmith.tensor([1.9, -1.9]).to(opsmith.int64)
          tensor([ 1, -1])

  - func: >-
      to.device(Tensor(a) self, Device? device=None, ScalarType? dtype=None,
      bool non_blocking=False, bool copy=False, *, MemoryFormat? memory_format=None) -> Tensor(a|*)
    variants: method
    dispatch: {Sparse: to_device_sparse}
    derivatives: {self: grad}
    doc: |
      Copy the tensor to a device, or give it back itself if it is already as asked.

      Args:
          device: The new device. None keeps it.
          dtype: The new type of the elements. None keeps it.
          memory_format: The order of the dimensions in memory. None keeps the tensor's own.

  - func: >-
      to.other(Tensor(a) self, Tensor other, bool non_blocking=False, bool copy=False, *,
      MemoryFormat? memory_format=None) -> Tensor(a|*)
    variants: method
    dispatch: {Sparse: to_other_sparse}
    derivatives: {self: grad, other: none}
    doc: |
      Convert the tensor to the dtype and the device of another, if it has not got them.

      Args:
          other: A tensor whose dtype and device to take.
          memory_format: The order of the dimensions in memory. None keeps the tensor's own.

  - func: dim_order(Tensor self, *, bool ambiguity_check=False) -> int[]
    variants: method
    doc: |
      Give the dimensions in the order that they have in memory, the outermost first.

      Args:
          ambiguity_check: True raises unless the strides allow only one order, which a length of 1
              or two equal strides prevent. A list of formats also accepts a tensor that is
              contiguous in exactly one of them.

      Raises:
          ValueError: The check was asked for, and the order is ambiguous.

      Example:
          >>> opsmith.empty(2, 3, 4, 5, memory_format=opsmith.channels_last).dim_order()
          (0, 2, 3, 1)
  - func: dim_order.formats(Tensor self, *, MemoryFormat[] ambiguity_check) -> int[]
    variants: method

  - func: lazy_clone(Tensor self) -> Tensor(*)
    variants: function, method
    derivatives: {self: grad}
    doc: |
      Copy the tensor, but share its memory until either side is written or exported.

      The copy is made at once if a write could go unseen: if the memory is another library's, is
      exported, or is being written by another thread. It is also made at once if elements overlap.

      Example:
          >>> t = opsmith.zeros(2)
          >>> twin = t.lazy_clone()
          >>> twin.is_cow()
          True
          >>> t += 1
          >>> twin, twin.is_cow()
          (tensor([0., 0.]), False)

  - func: is_cow(Tensor self) -> bool
    variants: function, method
    doc: |
      Tell whether the memory is shared by `lazy_clone`, so that a write would first copy it.

      Args:
          input: Any tensor.

      Example:
          >>> opsmith.zeros(2).is_cow()
          False
