"""Walks values in which tuples nest."""

from collections.abc import Callable
from typing import Any, TypeAlias

from .overloads import Values

Classes: TypeAlias = type | tuple[type, ...]


def leaves(value: Any) -> list[Any]:
    return [leaf for item in value for leaf in leaves(item)] if type(value) is tuple else [value]


def map_only(classes: Classes, function: Callable[[Any], object], value: Any) -> Any:
    """The value, with the function applied to each instance of the classes in it."""
    if type(value) is tuple:
        return tuple([map_only(classes, function, item) for item in value])
    return function(value) if isinstance(value, classes) else value


def locate(classes: Classes, values: Values) -> list[tuple[int, int | None, Any]]:
    """Each instance of the classes, after its slot and its index in that slot's list."""
    found: list[tuple[int, int | None, Any]] = []
    for slot, value in enumerate(values):
        if type(value) is tuple:
            items = enumerate(leaves(value))
            found += [(slot, index, item) for index, item in items if isinstance(item, classes)]
        elif isinstance(value, classes):
            found.append((slot, None, value))
    return found
