"""The kernels that tell something about dtypes."""

from __future__ import annotations

from . import _ops
from ._ops import Tensor, dtype
from .info import FloatInfo, IntInfo


def is_tensor(value: object) -> bool:
    return isinstance(value, Tensor)


def float_info(which: dtype | None) -> FloatInfo:
    return FloatInfo(which or _ops.get_default_dtype())


def int_info(which: dtype) -> IntInfo:
    return IntInfo(which)


def hollow(operand: Tensor | complex) -> Tensor | complex:
    """What promotes as the operand does, and costs nothing to compute with."""
    if not isinstance(operand, Tensor):
        return type(operand)(1)
    return _ops.ones((0,) * min(operand.ndim, 1), dtype=operand.dtype)


def rank(which: dtype) -> int:
    """The place of its category in the order of promotion."""
    return 3 if which.is_complex else 2 if which.is_floating_point else int(which is not _ops.bool)
