"""Works out what a shape rule gives for a call."""

import math
import operator
from collections.abc import Callable
from typing import Any

from ..model.rules import Apply, Expression, Variable
from ..samples.values import SHAPE
from ..typetable.samples import Array
from .dispatch import Match


def formula(expression: Expression, match: Match) -> object:
    """The rule in terms of the call, so that it no longer depends on the parameters' names."""
    if isinstance(expression, Variable):
        key = match.keys.get(expression.name)
        return match.argument(expression.name) if key is None else ("argument", key)
    if not isinstance(expression, Apply):
        return expression
    match expression:
        case Apply("sizes", (Apply("shape", tensors),)) | Apply("like" | "broadcast", tensors):
            arrays = [tensor for tensor in tensors if _evaluate(tensor, match) == SHAPE]
            return frozenset(formula(array, match) for array in arrays)
    return (expression.function, *(formula(operand, match) for operand in expression.operands))


def shape_of(rule: Apply, match: Match) -> tuple[int, ...] | None:
    """None if the rule refuses the call."""
    try:
        shape = tuple(map(int, _evaluate(rule, match)))
    except (IndexError, ZeroDivisionError):
        return None
    return shape if min(shape, default=0) >= 0 else None


def _evaluate(expression: Expression, match: Match) -> Any:
    if isinstance(expression, Variable):
        value = match.argument(expression.name)
        return SHAPE if isinstance(value, Array) else value
    if isinstance(expression, Apply):
        operands = (_evaluate(operand, match) for operand in expression.operands)
        return _FUNCTIONS[expression.function](*operands)
    return expression


def _shape(operand: object) -> tuple[int, ...]:
    """An array has been evaluated to its shape. A number in its place has no dimensions."""
    return operand if isinstance(operand, tuple) else ()


def _items(value: int | tuple[int, ...]) -> tuple[int, ...]:
    return value if isinstance(value, tuple) else (value,)


def _reduce(tensor: object, dims: int | tuple[int, ...] | None, keep: bool) -> tuple[int, ...]:
    shape = _shape(tensor)
    every = range(len(shape))
    gone = every if dims is None or dims == () else [every[dim] for dim in _items(dims)]
    return tuple(1 if i in gone else size for i, size in enumerate(shape) if keep or i not in gone)


_FUNCTIONS: dict[str, Callable[..., object]] = {
    "like": _shape,
    "shape": _shape,
    "broadcast": lambda *tensors: max(map(_shape, tensors)),
    "reduce": _reduce,
    "sizes": lambda *parts: tuple(size for part in parts for size in _items(part)),
    "slice": lambda sizes, start, stop: sizes[start:stop],
    "item": operator.getitem,
    "length": len,
    "numel": lambda tensor: math.prod(_shape(tensor)),
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "floor_divide": operator.floordiv,
    "modulo": operator.mod,
    "min": min,
    "max": max,
}
