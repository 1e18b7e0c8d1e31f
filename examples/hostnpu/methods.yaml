# The two members that the package adds to Tensor. This file serves only to generate their stubs.
ops:
  - func: npu(Tensor(a) self, Device? device=None, bool non_blocking=False) -> Tensor(a|*)
    variants: method
    doc: |
      Copy the tensor to an NPU, or give it back itself if it is there.

      Args:
          device: That device, or its index. None means the current one.
          non_blocking: Has no effect.
  - func: npu.index(Tensor(a) self, DeviceIndex device, bool non_blocking=False) -> Tensor(a|*)
    variants: method

  - func: is_npu(Tensor self) -> bool
    variants: property
    doc: Whether the tensor is on an NPU.
