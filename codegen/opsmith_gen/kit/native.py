"""The library that this module was copied into."""

from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import Any

from .overloads import Overload, Values

# By name, because each library has its own and the kit is checked without any.
calls = import_module(".", __package__)
ops = import_module(".._ops", __package__)
types = import_module(".._types", __package__)

# The package may have been moved into another, and two copies may share a process.
NAME = ops.__name__.rpartition(".")[0]


def derivatives() -> ModuleType:
    """The module of the formulas. Importing it imports the helpers that they call."""
    return import_module(".._derivatives", __package__)


def run(overload: Overload, values: Values) -> tuple[Any, ...]:
    """Call one overload natively, and return a tuple of its results."""
    args, kwargs = overload.arguments(with_own_accumulators(overload, values))
    result = ops._C._run(overload.path, overload.position, *args, **kwargs)
    return overload.unpack(result)


def with_own_accumulators(overload: Overload, values: Values) -> Values:
    """The values, with a copy of each argument that a result accumulates into."""
    values = list(values)
    for _, slot in overload.operator.accumulators:
        values[slot] = None if values[slot] is None else values[slot].clone()
    return values


def accumulated(overload: Overload, values: Values, results: Sequence[Any]) -> tuple[Any, ...]:
    """The results, once each has been copied into the argument that it accumulates into."""
    results = list(results)
    for index, slot in overload.operator.accumulators:
        if values[slot] is not None:
            results[index] = values[slot].copy_(results[index])
    return tuple(results)


def pack(overload: Overload, results: Sequence[Any]) -> object:
    """What the function returns for these results."""
    if overload.operator.results > 1:
        return getattr(ops, overload.record)(*results) if overload.record else tuple(results)
    return results[0] if results else None
