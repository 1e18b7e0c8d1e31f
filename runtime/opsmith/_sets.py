"""The kernels that search sorted elements, or find the distinct ones."""

from __future__ import annotations

from . import _ops
from ._ops import Tensor
from ._rearranging import as_indices


def search(rows: Tensor, values: Tensor | complex, right: bool, sorter: Tensor | None) -> Tensor:
    """A binary search for all the values at once."""
    if not isinstance(values, Tensor):
        is_float = isinstance(values, float)
        values = _ops.tensor(values, _ops.float64 if is_float else None, rows.device)
    if not rows.ndim or (rows.ndim > 1 and rows.shape[:-1] != values.shape[:-1]):
        shapes = f"{list(rows.shape)} and {list(values.shape)}"
        raise ValueError(
            f"searchsorted(): there must be one row, or one for each of 'values': {shapes}"
        )
    rows = (
        rows.detach() if sorter is None else rows.detach().gather(-1, as_indices(sorter, "sorter"))
    )
    wanted, length = (
        values.detach().reshape(-1) if rows.ndim == 1 else values.detach(),
        rows.size(-1),
    )
    count = _ops.zeros(wanted.shape, dtype=_ops.int64, device=rows.device)
    for step in (1 << bit for bit in reversed(range(length.bit_length()))):
        probe = rows.gather(-1, (count + (step - 1)).clamp(max=length - 1))
        is_before = ~_less(wanted, probe) if right else _less(probe, wanted)
        count += (is_before & (count <= length - step)) * step
    return count.view(values.shape)


def _less(a: Tensor, b: Tensor) -> Tensor:
    return (a < b) | (b.isnan() & ~a.isnan()) if b.is_floating_point() else a < b


def contains(pool: Tensor | complex, elements: Tensor | complex) -> Tensor:
    if not isinstance(pool, Tensor):
        return _ops.as_tensor(elements == pool)
    if not isinstance(elements, Tensor):
        return (pool == elements).any()
    _, _, groups, counts = unique(_ops.cat([elements.reshape(-1), pool.reshape(-1)]).detach())
    is_in_pool = _ops.zeros_like(counts, dtype=_ops.bool)
    is_in_pool[groups[elements.numel() :]] = True
    return is_in_pool[groups[: elements.numel()]].view(elements.shape)


def unique(tensor: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The distinct elements, where each first occurs, which one each element is, and the counts."""
    flat = tensor.reshape(-1)
    keys = flat.detach()
    if flat.is_complex():
        order = keys.imag.argsort()
        order = order[keys.real[order].argsort()]
    else:
        order = keys.argsort()
    ordered = keys[order]
    is_first = _ops.ones_like(ordered, dtype=_ops.bool)
    is_first[1:] = ordered[1:] != ordered[:-1]
    starts = is_first.nonzero()[:, 0]
    inverse = _ops.empty_like(order)
    inverse[order] = is_first.cumsum(0) - 1
    counts = starts.diff(append=starts.new_full((1,), len(flat)))
    return flat[order[starts]], order[starts], inverse.view(tensor.shape), counts


def unique_without_indices(tensor: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    values, _, inverse, counts = unique(tensor)
    return values, inverse, counts
