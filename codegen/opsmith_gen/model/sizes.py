"""Works out sizes and shapes for one call, as `csrc/kit/core` would."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import count
from typing import Any, TypeAlias

from .rules import Apply, Dimension, Expression, Variable, parts_of
from .shapes import Shapes

Shape: TypeAlias = tuple[int, ...]
# The value of each argument by its name, with its shape for a tensor. One that is missing is None.
Arguments: TypeAlias = Mapping[str, object]

# What these functions raise for a call that the rules refuse, or do not settle.
REFUSALS = (IndexError, ZeroDivisionError, TypeError, ValueError)


def evaluate(expression: Expression, arguments: Arguments) -> Any:
    match expression:
        case Variable(name) | Dimension(name):
            return arguments.get(name)
        case Apply("either", (condition, first, second)):
            return evaluate(first if evaluate(condition, arguments) else second, arguments)
        case Apply(function, operands):
            return _FUNCTIONS[function](*(evaluate(each, arguments) for each in operands))
    return expression


def as_python(
    expression: Expression, variable: Callable[[str], str], patterns: Mapping[str, str]
) -> str:
    """Python source. `patterns` spells the functions that are not Python's own operators."""
    match expression:
        case Variable(name) | Dimension(name):
            return variable(name)
        case Apply(function, operands):
            items = [as_python(each, variable, patterns) for each in operands]
            if function == "given":
                return " and ".join(f"{item} is not None" for item in items)
            return (patterns.get(function) or _PYTHON[function]).format(
                *items, all=", ".join(items)
            )
    return repr(expression)


def misfit(shapes: Shapes, arguments: Arguments) -> str | None:
    """The first argument whose shape does not fit its pattern."""
    batch: Shape = ()
    for name, has_batch, sizes, _ in shapes.patterns:
        if isinstance(shape := arguments.get(name), tuple):
            spare = len(shape) - len(sizes)
            if spare < 0 or (spare and not has_batch):
                return name
            try:
                batch = _broadcast(batch, shape[:spare])
            except ValueError:
                return name
    for name, dim, size, needs, _ in shapes.demands:
        shape = arguments.get(name)
        if isinstance(shape, tuple) and all(arguments.get(each) is not None for each in needs):
            with suppress(*REFUSALS):
                if shape[dim] == evaluate(size, arguments):
                    continue
            return name
    return None


def with_common_batch(shapes: Shapes, arguments: Arguments) -> Arguments:
    """The arguments as the rules and the kernel see them."""
    parts = {
        name: (shape[: len(shape) - len(sizes)], shape[len(shape) - len(sizes) :])
        for name, _, sizes, _ in shapes.batched
        if isinstance(shape := arguments.get(name), tuple)
    }
    batch = _broadcast(*(own for own, _ in parts.values()))
    return {**arguments, **{name: batch + rest for name, (_, rest) in parts.items()}}


def fitting(shapes: Shapes, arguments: Arguments) -> Iterator[dict[str, Shape]]:
    """Shapes for the tensors that have a pattern, the plainest first. `arguments` has the ints."""
    parts = (part for p in shapes.patterns for size in p.sizes for part in parts_of(size))
    names = list(dict.fromkeys(part.name for part in parts if isinstance(part, Dimension)))
    lengths = [dict.fromkeys(names, 2), dict(zip(names, count(2))), dict(zip(names, count(23, -3)))]
    for each in lengths:
        for batches in ([(2,)], [()], [(3, 2)], [(2,), ()], [(), (2,)]):
            with suppress(*REFUSALS):
                found: dict[str, Shape] = {}
                for index, (name, has_batch, sizes, _) in enumerate(shapes.patterns):
                    batch = batches[min(index, len(batches) - 1)] if has_batch else ()
                    known = {**arguments, **found, **each}
                    found[name] = (*batch, *(int(evaluate(size, known)) for size in sizes))
                if all(0 <= size <= 100 for shape in found.values() for size in shape):
                    yield found


def _shape(operand: object) -> Shape:
    """An array has been evaluated to its shape. A number in its place has no dimensions."""
    return operand if isinstance(operand, tuple) else ()


def _items(value: int | Shape) -> Shape:
    return value if isinstance(value, tuple) else (value,)


def _broadcast(*operands: object) -> Shape:
    shapes = [_shape(each) for each in operands]
    common = []
    for dim in range(-max(map(len, shapes), default=0), 0):
        (size,) = {shape[dim] for shape in shapes if len(shape) >= -dim} - {1} or {1}
        common.append(size)
    return tuple(common)


def _reduce(tensor: object, dims: int | Shape | None, keep: bool) -> Shape:
    shape = _shape(tensor)
    every = range(len(shape))
    gone = every if dims is None or dims == () else [every[dim] for dim in _items(dims)]
    return tuple(1 if i in gone else size for i, size in enumerate(shape) if keep or i not in gone)


def _resize(tensor: object, dim: int, size: int) -> Shape:
    shape = list(_shape(tensor))
    shape[dim] = size
    return tuple(shape)


def _unknown(_: object) -> int:
    raise ValueError("only the kernel knows this size")


_PYTHON = {
    "add": "({} + {})",
    "subtract": "({} - {})",
    "multiply": "({} * {})",
    "floor_divide": "({} // {})",
    "modulo": "({} % {})",
    "length": "len({})",
    "item": "{}[{}]",
    "size_at": "{}.shape[{}]",
    "slice": "{}[{}:{}]",
    "either": "({1} if {0} else {2})",
}
_FUNCTIONS: dict[str, Callable[..., object]] = {
    "like": _shape,
    "shape": _shape,
    "broadcast": _broadcast,
    "reduce": _reduce,
    "resize": _resize,
    "sizes": lambda *parts: tuple(size for part in parts for size in _items(part)),
    "slice": lambda sizes, start, stop: sizes[start:stop],
    "item": operator.getitem,
    "size_at": operator.getitem,
    "length": len,
    "numel": lambda tensor: math.prod(_shape(tensor)),
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "floor_divide": operator.floordiv,
    "quotient": lambda a, b: a // b if b else 0,
    "modulo": operator.mod,
    "min": min,
    "max": max,
    "given": lambda *values: None not in values,
    "dynamic": _unknown,
}
