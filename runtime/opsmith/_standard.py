"""Where the array API standard asks for something else than PyTorch's operators do."""

from __future__ import annotations

from functools import cache, reduce

from . import _ops, array_api
from ._arithmetic import with_parts
from ._dtypes import rank
from ._ops import Tensor, device, dtype
from ._rearranging import from_the_start, wrap_dim
from .info import Inspection, IntInfo
from .info import _is_of_kind as is_of_kind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType

__all__ = ["is_of_kind"]

_VERSIONS = (None, "2021.12", "2022.12", "2023.12", "2024.12", "2025.12")
_promote = cache(_ops.promote_types)


def namespace(version: str | None) -> ModuleType:
    if version not in _VERSIONS:
        raise ValueError(f"'api_version' must be one of {_VERSIONS}, not {version!r}")
    return array_api


def inspection() -> Inspection:
    return Inspection()


def result_type(operands: Sequence[object]) -> dtype:
    """A tensor without dimensions counts as much as any other. A number decides only the kind."""
    given = (each.dtype if isinstance(each, Tensor) else each for each in operands)
    dtypes, numbers = [], []
    for each in given:
        if isinstance(each, dtype):
            dtypes.append(each)
        elif isinstance(each, int | float | complex):
            numbers.append(each)
        else:
            raise ValueError(f"result_type(): a {type(each).__name__} has no dtype")
    if not dtypes:
        raise ValueError("one operand must be a tensor or a dtype, and not a number")
    common = reduce(_promote, dtypes)
    for number in numbers:
        common = _ops.result_type(_ops.empty(0, dtype=common), number)
    return common


def promoted(a: Tensor | complex, b: Tensor | complex) -> tuple[Tensor, Tensor]:
    if isinstance(a, Tensor) and isinstance(b, Tensor) and a.dtype is b.dtype:
        return a, b
    common = result_type((a, b))
    place = next(each.device for each in (a, b) if isinstance(each, Tensor))
    first, second = (
        each.to(common) if isinstance(each, Tensor) else _ops.tensor(each, common, place)
        for each in (a, b)
    )
    return first, second


def can_cast(source: dtype, target: dtype) -> bool:
    if min(rank(source), 2) != min(rank(target), 2):
        return False
    if rank(source) == 1:
        inner, outer = IntInfo(source), IntInfo(target)
        return outer.min <= inner.min and inner.max <= outer.max
    return _promote(source, target) is target


def total_dtype(x: Tensor, wanted: dtype | None) -> dtype | None:
    return wanted or (_ops.uint64 if is_of_kind(x.dtype, "unsigned integer") else None)


def axes(x: Tensor, axis: tuple[int, ...] | None) -> Sequence[int]:
    return range(x.ndim) if axis is None else [wrap_dim(each, x.ndim) for each in axis]


def reduced(
    x: Tensor, axis: tuple[int, ...] | None, keeps: bool
) -> tuple[Tensor, tuple[int, ...] | None, bool]:
    """The arguments of a reduction, to which an empty list would mean every dimension."""
    return (x.unsqueeze(0), (0,), False) if axis == () else (x, axis, keeps)


def _only_axis(x: Tensor, axis: int | None) -> int:
    if axis is None and x.ndim != 1:
        raise ValueError(f"'axis' must be given for a tensor of {x.ndim} dimensions")
    return wrap_dim(axis or 0, x.ndim)


def started(x: Tensor, axis: int | None, first: int | None) -> tuple[Tensor, int]:
    dim = _only_axis(x, axis)
    if first is None:
        return x, dim
    return _ops.cat([x.new_full((*x.shape[:dim], 1, *x.shape[dim + 1 :]), first), x], dim), dim


def take(x: Tensor, indices: Tensor, axis: int | None) -> Tensor:
    dim = _only_axis(x, axis)
    return x[(slice(None),) * dim + (from_the_start(indices, x.size(dim)),)]


def flattened(arrays: Sequence[Tensor]) -> list[Tensor]:
    return [each.reshape(-1) for each in arrays]


def expand_dims(x: Tensor, axis: tuple[int, ...]) -> Tensor:
    places = sorted(wrap_dim(each, x.ndim + len(axis)) for each in axis)
    if len(set(places)) < len(places):
        raise ValueError(f"expand_dims(): 'axis' names a place twice: {list(axis)}")
    return reduce(_ops.unsqueeze, places, x)


def squeeze(x: Tensor, axis: tuple[int, ...]) -> Tensor:
    if any(x.size(each) != 1 for each in axis):
        raise ValueError(
            f"squeeze(): the axes {list(axis)} of {list(x.shape)} are not all of length 1"
        )
    return x.squeeze(axis)


def roll(x: Tensor, shift: tuple[int, ...], axis: tuple[int, ...] | None) -> Tensor:
    if axis == ():
        return x.clone()
    return x.roll(shift * len(axis) if axis and len(shift) == 1 else shift, axis or ())


def nonzero(x: Tensor) -> tuple[Tensor, ...]:
    if not x.ndim:
        raise ValueError("nonzero(): the tensor must have a dimension")
    return x.nonzero(as_tuple=True)


def count(
    start: complex, stop: complex | None, step: complex, kind: dtype | None, place: device | None
) -> Tensor:
    """A step that leads away from the end gives no numbers."""
    start, stop = (0, start) if stop is None else (start, stop)
    is_empty = (stop.real - start.real) * step.real < 0
    return _ops.arange(
        start, start + 0 * stop if is_empty else stop, step, dtype=kind, device=place
    )


def eye(rows: int, columns: int, offset: int, kind: dtype | None, place: device | None) -> Tensor:
    matrix = _ops.zeros(rows, columns, dtype=kind, device=place)
    matrix.diagonal(offset).fill_(1)
    return matrix


def clip(x: Tensor, low: Tensor | complex | None, high: Tensor | complex | None) -> Tensor:
    if low is None and high is None:
        return x.clone()
    if not x.is_floating_point():
        return x.clamp(low, high).to(x.dtype)
    low, high = (each.to(x.dtype) if isinstance(each, Tensor) else each for each in (low, high))
    return x.clamp(low, high)


def rounded(x: Tensor) -> Tensor:
    return with_parts(x, x.real.round(), x.imag.round()) if x.is_complex() else x.round()


def sign(x: Tensor) -> Tensor:
    return (
        _ops.where(x.isnan(), x, x.sign())
        if x.is_floating_point()
        else x.sgn().masked_fill(x == 0, 0)
    )


def floor_quotient(a: Tensor, b: Tensor) -> Tensor:
    """With an infinite operand it is the floor of the quotient, which it is not in Python."""
    quotient = a // b
    if not a.is_floating_point():
        return quotient
    return _ops.where(a.isinf() | b.isinf(), (a / b).floor(), quotient)


def vecdot(a: Tensor, b: Tensor, axis: int) -> Tensor:
    dim = wrap_dim(axis, max(a.ndim, b.ndim)) - max(a.ndim, b.ndim)
    if a.size(dim) != b.size(dim):
        raise ValueError(
            f"vecdot(): vectors of the lengths {a.size(dim)} and {b.size(dim)} cannot meet"
        )
    return (a.conj() * b).sum(dim, dtype=a.dtype)
