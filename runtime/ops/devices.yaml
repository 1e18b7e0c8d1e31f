args:
  memory_format: The order of the dimensions in memory. None keeps the tensor's own.
ops:
  - func: cpu(Tensor(a) self, MemoryFormat? memory_format=None) -> Tensor(a|*)
    variants: method
    dispatch: {CompositeExplicitAutograd: to_cpu, Sparse: to_cpu_sparse}
    derivatives: {self: grad}
    doc: |
      Copy the tensor to the CPU, or give it back itself if it is there.

      Example:
          >>> opsmith.ones(1).cpu().device
          device('cpu')

  - func: >-
      cuda(Tensor(a) self, Device? device=None, bool non_blocking=False,
      MemoryFormat? memory_format=None) -> Tensor(a|*)
    variants: method
    dispatch: {CompositeExplicitAutograd: to_cuda}
    derivatives: {self: grad}
    doc: |
      Copy the tensor to a CUDA device, or give it back itself if it is there.

      Args:
          device: That device, or its index. None means the current one.
          non_blocking: Has no effect: a copy between devices always waits.

      Example:
          >>> with opsmith.fake_mode():
          ...     opsmith.ones(1).cuda(1).device
          device('cuda:1')
  - func: >-
      cuda.index(Tensor(a) self, DeviceIndex device, bool non_blocking=False,
      MemoryFormat? memory_format=None) -> Tensor(a|*)
    variants: method
    dispatch: {CompositeExplicitAutograd: to_cuda_index}
    derivatives: {self: grad}

  - func: is_cpu(Tensor self) -> bool
    variants: property
    dispatch: {Sparse: is_cpu}
    doc: |
      Whether the tensor's device is the CPU.

      Example:
          >>> opsmith.ones(1).is_cpu
          True

  - func: is_cuda(Tensor self) -> bool
    variants: property
    dispatch: {Sparse: is_cuda}
    doc: |
      Whether the tensor's device is a CUDA one.

      Example:
          >>> opsmith.ones(1).is_cuda
          False

  - func: is_meta(Tensor self) -> bool
    variants: property
    dispatch: {Sparse: is_meta}
    doc: |
      Whether the tensor is on the device `meta`, which holds no data.

      Example:
          >>> opsmith.ones(2**40, device="meta").is_meta
          True

  - func: is_fake(Tensor self) -> bool
    variants: property
    dispatch: {Sparse: is_fake}
    doc: |
      Whether the tensor only claims its device, and holds no data.

      Example:
          >>> with opsmith.fake_mode():
          ...     opsmith.ones(1).is_fake
          True

  - func: lift_fresh(Tensor(a) self) -> Tensor(a|*)
    derivatives: {self: grad}
    doc: |
      Hand a newly built tensor to the active mode.

      Under `fake_mode` the result is a fake tensor like it. Otherwise it is the tensor itself.

      Args:
          input: The tensor.

      Example:
          >>> t = opsmith.ones(2)
          >>> with opsmith.fake_mode():
          ...     opsmith.lift_fresh(t)
          tensor(..., size=[2], fake=True)

  - func: only_lift_cpu_tensors() -> bool
    doc: |
      Tell whether this thread hands data to the mode before it moves it to its device.

      If not, which is the default, `tensor` builds on the CPU, moves with the mode off, and then
      calls `lift_fresh`. If so, it builds, calls `lift_fresh`, and moves under the mode. A fake
      tensor then needs no real device.

      Example:
          >>> opsmith.only_lift_cpu_tensors()
          False

  - func: set_only_lift_cpu_tensors(bool value, /) -> ()
    doc: |
      Set `only_lift_cpu_tensors` for this thread.

      Args:
          value: The new setting.

      Example:
          >>> opsmith.set_only_lift_cpu_tensors(False)
