"""The functions of `result` rules, over symbolic sizes."""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any

from .api import assume, broadcast_shapes, torch

minimum: Callable[[Any, Any], Any] = torch.sym_min
maximum: Callable[[Any, Any], Any] = torch.sym_max


def of(operand: Any) -> Sequence[Any]:
    """A number in place of a tensor has no dimensions."""
    return operand.shape if isinstance(operand, torch.Tensor) else ()


def numel(operand: object) -> Any:
    return prod(of(operand))


def sizes(*parts: Any) -> list[Any]:
    """Join sizes and lists of them."""
    lists = (part if isinstance(part, (tuple, list)) else [part] for part in parts)
    return [size for each in lists for size in each]


def broadcast(*operands: object) -> Sequence[Any]:
    return broadcast_shapes(*map(of, operands))


def reduce(operand: object, dims: Any, keepdim: bool) -> list[Any]:
    shape = of(operand)
    dims = () if dims is None else dims if isinstance(dims, tuple) else (dims,)
    gone = {int(dim) % max(len(shape), 1) for dim in dims} or range(len(shape))
    kept = [(dim, size) for dim, size in enumerate(shape) if keepdim or dim not in gone]
    return [1 if dim in gone else size for dim, size in kept]


def resize(operand: object, dim: Any, size: Any) -> list[Any]:
    shape = list(of(operand))
    shape[int(dim)] = size
    return shape


def quotient(dividend: Any, divisor: Any) -> Any:
    return dividend // divisor if divisor != 0 else 0


def dynamic(most: Any) -> Any:
    """A new symbol, for a size that depends on data."""
    size = torch.library.get_ctx().new_dynamic_size(max=most if isinstance(most, int) else None)
    if isinstance(most, torch.SymInt):
        assume(size <= most)
    return size


def with_common_batch(values: Sequence[Any], batched: Sequence[tuple[int, int]]) -> list[Any]:
    """The arguments as rules see them. `batched` has slots, each with its dimensions that stay."""
    values = list(values)
    ends = {slot: values[slot].ndim - kept for slot, kept in batched if values[slot] is not None}
    batch = broadcast_shapes(*(values[slot].shape[:end] for slot, end in ends.items()))
    for slot, end in ends.items():
        values[slot] = values[slot].expand([*batch, *values[slot].shape[end:]])
    return values
