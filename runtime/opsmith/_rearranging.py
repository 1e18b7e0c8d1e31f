"""The kernels that repeat, broadcast or select elements, in terms of views and copies."""

from __future__ import annotations

from . import _ops
from ._ops import Size, Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def wrap_dim(dim: int, ndim: int) -> int:
    if not -ndim <= dim < ndim:
        raise IndexError(f"dimension {dim} is out of range for {ndim} dimensions")
    return dim % ndim


def as_indices(indices: Tensor, name: str) -> Tensor:
    if indices.is_floating_point() or indices.is_complex() or indices.dtype is _ops.bool:
        raise ValueError(f"'{name}' must hold integers, not {indices.dtype}")
    if indices.dtype is _ops.uint64 and (indices > 2**63 - 1).any():
        raise IndexError(f"'{name}' holds a number that is too large")
    return indices.to(_ops.int64)


def transposed(tensor: Tensor) -> Tensor:
    if tensor.ndim < 2:
        raise ValueError(f"a matrix has two dimensions, but the tensor has {tensor.ndim}")
    return tensor.transpose(-2, -1)


def repeat(tensor: Tensor, repeats: tuple[int, ...]) -> Tensor:
    if len(repeats) < tensor.ndim or min(repeats, default=0) < 0:
        message = f"needs a count of at least 0 for each of {tensor.ndim} dimensions"
        raise ValueError(f"repeat(): 'repeats' {message}, but is {list(repeats)}")
    result = tensor.reshape((1,) * (len(repeats) - tensor.ndim) + tuple(tensor.shape))
    for dim, count in enumerate(repeats):
        if count != 1:
            result = _stretched(result, dim, count).flatten(dim, dim + 1)
    return result if any(count != 1 for count in repeats) else result.clone()


def _stretched(tensor: Tensor, dim: int, count: int) -> Tensor:
    """A copy with a new dimension of that length."""
    shape = (*tensor.shape[:dim], count, *tensor.shape[dim:])
    return tensor.unsqueeze(dim).expand(shape).clone(memory_format=_ops.contiguous_format)


def repeat_each(tensor: Tensor, repeats: Tensor | int, dim: int | None) -> Tensor:
    tensor = tensor.reshape(-1) if dim is None else tensor
    dim = wrap_dim(dim or 0, tensor.ndim)
    counts = as_indices(_ops.as_tensor(repeats), "repeats").cpu()
    if counts.shape not in ((), (1,), (tensor.size(dim),)) or (counts < 0).any():
        message = f"must be one count, or {tensor.size(dim)}, and none may be negative"
        raise ValueError(f"repeat_interleave(): 'repeats' {message}")
    if counts.numel() == 1:
        return _stretched(tensor, dim + 1, int(counts)).flatten(dim, dim + 1)
    # The index goes up by one wherever a run ends.
    ends = counts.cumsum(0)
    if (ends < 0).any():
        raise ValueError("repeat_interleave(): the sum of 'repeats' is too large")
    steps = _ops.zeros(int(counts.sum()) + 1, dtype=_ops.int64)
    indices = steps.scatter_add(0, ends, _ops.ones_like(ends)).cumsum(0)[:-1]
    return tensor.index_select(dim, indices.to(tensor.device))


def from_the_start(indices: Tensor, length: int) -> Tensor:
    """Those that count from the end are counted from 0. One that is out of range stays so."""
    indices = as_indices(indices, "indices")
    return _ops.where((indices < 0) & (indices >= -length), indices + length, indices)


def take_along(tensor: Tensor, indices: Tensor, dim: int) -> Tensor:
    if tensor.ndim != indices.ndim:
        raise ValueError(f"'indices' must have {tensor.ndim} dimensions, not {indices.ndim}")
    dim = wrap_dim(dim, tensor.ndim)
    parts = [each.movedim(dim, -1) for each in (tensor, from_the_start(indices, tensor.size(dim)))]
    batch = common_shape([each.shape[:-1] for each in parts])
    source, places = (each.expand((*batch, each.size(-1))) for each in parts)
    return source.gather(-1, places).movedim(-1, dim)


def common_shape(shapes: Sequence[Sequence[int]]) -> Size:
    common = []
    for dim in range(-max(map(len, shapes), default=0), 0):
        sizes = {shape[dim] for shape in shapes if len(shape) >= -dim} - {1} or {1}
        if len(sizes) > 1 or min(sizes) < 0:
            raise ValueError(f"the shapes {list(map(list, shapes))} do not broadcast")
        common.append(sizes.pop())
    return Size(common)


def broadcast(tensors: Sequence[Tensor]) -> tuple[Tensor, ...]:
    shape = common_shape([each.shape for each in tensors])
    return tuple(each.expand(shape) for each in tensors)


def grids(vectors: Sequence[Tensor], indexing: str) -> tuple[Tensor, ...]:
    if any(each.ndim > 1 for each in vectors):
        raise ValueError("meshgrid(): each tensor must have at most one dimension")
    places = list(range(len(vectors)))
    if indexing == "xy":
        places[:2] = places[:2][::-1]
    pairs = zip(vectors, places, strict=True)
    return broadcast([v.reshape((v.numel(), *[1] * (len(vectors) - at - 1))) for v, at in pairs])
