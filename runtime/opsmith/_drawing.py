"""The kernels that draw indices, from uniform numbers."""

from __future__ import annotations

from . import _ops
from ._ops import Generator, Tensor, device, dtype


def permutation(
    count: int, generator: Generator | None, kind: dtype, place: device | None
) -> Tensor:
    # Two keys of 53 bits are too rarely equal to bias the order.
    order = _ops.rand(count, generator=generator, dtype=_ops.float64).argsort()
    result = order.to(kind)
    if kind is not _ops.int64 and not result.to(_ops.int64).equal(order):
        raise ValueError(f"randperm(): {kind} cannot hold every number below {count}")
    return result.to(place)


def categories(weights: Tensor, count: int, replaces: bool, generator: Generator | None) -> Tensor:
    if weights.ndim not in (1, 2) or not weights.is_floating_point():
        raise ValueError("multinomial(): the weights must be a vector or a matrix of floats")
    rows = weights.detach().to("cpu", _ops.float64)
    if not (rows.isfinite() & (rows >= 0)).all():
        raise ValueError("multinomial(): each weight must be finite, and not negative")
    needed = 1 if replaces else max(count, 1)
    if count < 0 or ((rows > 0).sum(-1) < needed).any():
        message = (
            f"cannot draw {count}" if count < 0 else f"needs {needed} weights above 0 in each row"
        )
        raise ValueError(f"multinomial(): it {message}")
    shape = (*rows.shape[:-1], count) if replaces else rows.shape
    uniform = _ops.rand(shape, generator=generator, dtype=_ops.float64)
    if replaces:
        totals = (rows / rows.amax(-1, True)).cumsum(-1)
        drawn = _ops.searchsorted(totals / totals[..., -1:], uniform, right=True)
    else:
        # Each index waits for a time whose rate is its weight, and the first to come are drawn.
        times = (-(-uniform).log1p()).log() - rows.log()
        drawn = times.masked_fill(rows == 0, _ops.inf).topk(count, largest=False).indices
    return drawn.to(weights.device)
