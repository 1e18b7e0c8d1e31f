"""The default dtype within a block, and the default generator."""

from __future__ import annotations

from . import _ops

default_generator = _ops.Generator()
"""The generator of random numbers that is used unless another is given."""

default_generator._state = _ops._C._default_generator_state.cast("Q")
default_generator.seed()

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import SupportsIndex


def manual_seed(seed: SupportsIndex) -> _ops.Generator:
    """Start `default_generator` again from a seed, and return it.

    Until then, its seed comes from the operating system.

    Args:
        seed: An integer, of which the lowest 64 bits count.

    Example:
        >>> first = opsmith.manual_seed(1) and opsmith.rand(2)
        >>> second = opsmith.manual_seed(1) and opsmith.rand(2)
        >>> first.equal(second)
        True
    """
    return default_generator.manual_seed(seed)


class default_dtype:
    """A context manager that sets the default dtype, for every thread, and restores it on exit.

    Args:
        dtype: A real floating-point dtype.

    Example:
        >>> with opsmith.default_dtype(opsmith.float64):
        ...     opsmith.ones(1).dtype
        opsmith.float64
    """

    def __init__(self, dtype: _ops.dtype) -> None:
        self._dtype = dtype
        self._earlier: list[_ops.dtype] = []

    def __enter__(self) -> None:
        earlier = _ops.get_default_dtype()
        _ops.set_default_dtype(self._dtype)
        self._earlier.append(earlier)

    def __exit__(self, *exception: object) -> None:
        _ops.set_default_dtype(self._earlier.pop())
