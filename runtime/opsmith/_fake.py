"""The mode in which tensors claim a device and hold no data."""

from . import _ops, cuda
from ._thread_stacks import ThreadStacks


class fake_mode:
    """A context manager under which this thread's new tensors are fake.

    A fake tensor has a shape, a dtype, strides and any device, even one that is not there. Reading
    a value is an error. Whatever is computed from a fake tensor is fake, also after the block.
    Where CUDA is missing, the block also turns `only_lift_cpu_tensors` on.

    Example:
        >>> with opsmith.fake_mode():
        ...     opsmith.tensor([[1.0, 2.0]], device="cuda").T @ opsmith.ones(1, 3, device="cuda")
        tensor(..., device='cuda:0', size=[2, 3], fake=True)
    """

    def __init__(self) -> None:
        self._earlier: ThreadStacks[tuple[bool, bool]] = ThreadStacks()

    def __enter__(self) -> None:
        only_cpu = _ops.only_lift_cpu_tensors()
        _ops.set_only_lift_cpu_tensors(only_cpu or not cuda.is_available())
        self._earlier.push((_ops._C._set_faking(True), only_cpu))

    def __exit__(self, *exception: object) -> None:
        was_faking, only_cpu = self._earlier.pop_top()
        _ops._C._set_faking(was_faking)
        _ops.set_only_lift_cpu_tensors(only_cpu)
