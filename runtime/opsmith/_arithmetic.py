"""The kernels that compute in terms of other operators."""

from __future__ import annotations

from . import _ops
from ._ops import Tensor
from ._rearranging import wrap_dim

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def differences(
    tensor: Tensor, times: int, dim: int, before: Tensor | None, after: Tensor | None
) -> Tensor:
    if times < 0:
        raise ValueError(f"diff(): 'n' must not be negative, but is {times}")
    dim = wrap_dim(dim, tensor.ndim)
    parts = [each for each in (before, tensor, after) if each is not None]
    result = _ops.cat(parts, dim) if parts[1:] or not times else tensor
    for _ in range(min(times, max(result.size(dim), 1))):
        length = max(result.size(dim) - 1, 0)
        later, earlier = (result.narrow(dim, at, length) for at in (min(length, 1), 0))
        result = later != earlier if result.dtype is _ops.bool else later - earlier
    return result


def direction(tensor: Tensor) -> Tensor:
    if not tensor.is_complex():
        return tensor.sign()
    # Scaled first, since the magnitude may overflow or lose its digits.
    larger = _ops.maximum(tensor.real.abs(), tensor.imag.abs()).detach()
    scaled = with_parts(
        tensor, *(p / _ops.where(larger == 0, 1, larger) for p in (tensor.real, tensor.imag))
    )
    size = _ops.where(larger == 0, _ops.inf, scaled.abs())
    return with_parts(tensor, scaled.real / size, scaled.imag / size)


def with_parts(model: Tensor, real: Tensor, imaginary: Tensor) -> Tensor:
    """Adding `1j * imaginary` would turn an infinite part into NaN."""
    result = _ops.zeros_like(model)
    result.real.copy_(real)
    result.imag.copy_(imaginary)
    return result


def contract_last(a: Tensor, b: Tensor, count: int) -> Tensor:
    if not 0 <= count <= min(a.ndim, b.ndim):
        raise ValueError(
            f"tensordot(): 'dims' must be from 0 to {min(a.ndim, b.ndim)}, not {count}"
        )
    return contract(a, b, [range(a.ndim - count, a.ndim), range(count)])


def contract(a: Tensor, b: Tensor, dims: Sequence[Sequence[int]]) -> Tensor:
    if len(dims) != 2:
        raise ValueError(f"tensordot(): 'dims' must hold two lists, not {len(dims)}")
    left, right = (
        [wrap_dim(d, each.ndim) for d in ds] for each, ds in zip((a, b), dims, strict=True)
    )
    inner, other = [a.size(dim) for dim in left], [b.size(dim) for dim in right]
    if inner != other:
        raise ValueError(f"tensordot(): dimensions of the lengths {inner} and {other} cannot meet")
    a = a.movedim(left, range(a.ndim - len(left), a.ndim))
    b = b.movedim(right, range(len(right)))
    rows, columns = a.shape[: a.ndim - len(left)], b.shape[len(right) :]
    length = _ops.Size(inner).numel()
    product = a.reshape(rows.numel(), length) @ b.reshape(length, columns.numel())
    return product.view((*rows, *columns))
