"""The functions of `result` rules, over symbolic sizes."""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any

from .api import broadcast_shapes, torch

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
