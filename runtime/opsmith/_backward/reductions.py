"""The gradients of reductions."""

from math import inf, isinf, prod

from .._ops import Tensor, cat, ones_like, where, zeros_like
from .elements import direction, divided

Ints = tuple[int, ...]


def _reduced(ndim: int, dims: Ints | None) -> list[int]:
    return sorted(dim % ndim for dim in dims) if dims and ndim else list(range(ndim))


def _kept(reduced: Tensor, ndim: int, dims: Ints | None, keepdim: bool) -> Tensor:
    """In a shape that broadcasts against the input."""
    if not keepdim and reduced.ndim:
        for dim in _reduced(ndim, dims):
            reduced = reduced.unsqueeze(dim)
    return reduced


def _count(shape: Ints, dims: Ints | None) -> int:
    return prod(shape[dim] for dim in _reduced(len(shape), dims))


def of_sum(grad: Tensor, shape: Ints, dims: Ints | None, keepdim: bool) -> Tensor:
    return _kept(grad, len(shape), dims, keepdim).expand(shape)


def of_mean(grad: Tensor, shape: Ints, dims: Ints | None, keepdim: bool) -> Tensor:
    return of_sum(grad / _count(shape, dims), shape, dims, keepdim)


def of_product(grad: Tensor, values: Tensor, dims: Ints | None, keepdim: bool) -> Tensor:
    along = _reduced(values.ndim, dims)
    front = range(len(along))
    moved = values.to(grad.dtype).movedim(along, front)
    rows = moved.reshape(_count(values.shape, dims), *moved.shape[len(along) :])
    others = _product_of_others(rows).reshape(moved.shape).movedim(front, along)
    return _kept(grad, values.ndim, dims, keepdim) * others.conj()


def _product_of_others(rows: Tensor) -> Tensor:
    """By halves, which needs no division and so is right at zeros."""
    count = len(rows)
    if count < 2:
        return ones_like(rows)
    first, second = cat([rows, ones_like(rows[: count % 2])]).chunk(2)
    rest = _product_of_others(first * second)
    return cat([rest * second, rest * first])[:count]


def of_bound(
    grad: Tensor, values: Tensor, result: Tensor, dims: Ints | None, keepdim: bool
) -> Tensor:
    """Elements that tie share the gradient evenly."""
    attains = (values == _kept(result, values.ndim, dims, keepdim)) | values.isnan()
    return where(attains, _kept(grad, values.ndim, dims, keepdim) / attains.sum(dims, True), 0)


def of_variance(
    grad: Tensor, values: Tensor, dims: Ints | None, keepdim: bool, correction: float | None
) -> Tensor:
    freedom = _count(values.shape, dims) - (1 if correction is None else correction)
    factor = _kept(grad, values.ndim, dims, keepdim) * (2 / freedom if freedom > 0 else inf)
    return (values - values.mean(dims, True)) * factor


def of_norm(
    grad: Tensor, values: Tensor, result: Tensor, p: float | None, dims: Ints | None, keepdim: bool
) -> Tensor:
    if p == 0:
        return zeros_like(values)
    if p is not None and isinf(p):
        # The largest magnitude is found again, since the kernel may round it otherwise.
        sizes = values.abs()
        bound = sizes.amax(dims, keepdim) if p > 0 else sizes.amin(dims, keepdim)
        return direction(values) * of_bound(grad, sizes, bound, dims, keepdim)
    grad, result = (_kept(each, values.ndim, dims, keepdim) for each in (grad, result))
    if p is None or p == 2:
        return values * divided(grad, result)
    if p == 1:
        return direction(values) * grad
    ratios = where((values == 0) | (result == 0), 1, divided(values.abs(), result))
    return direction(values) * ratios ** (p - 1) * where(result == 0, 0, grad)


def of_logsumexp(grad: Tensor, values: Tensor, result: Tensor, dims: Ints, keepdim: bool) -> Tensor:
    grad, result = (_kept(each, values.ndim, dims, keepdim) for each in (grad, result))
    return grad * (values - result).exp().conj()
