"""The rows of a library's table of overloads."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

# The arguments of one call: an item for each slot of the schema, and a last one for `out`.
Values: TypeAlias = list[Any]


class Type(NamedTuple):
    """A schema type. Those named "optional" and "list" have an `element`.

    Attributes:
        repeats: For `int[N]`, the N items that one int stands for.
        choices: The only values that the parameter takes, or the words of an enum.
        class_: That of a declared "enum" or "struct".
    """

    name: str
    element: "Type | None" = None
    repeats: int = 0
    choices: tuple[str | bool, ...] = ()
    class_: Any = None


class Parameter(NamedTuple):
    name: str
    passing: Literal["self", "positional_only", "positional", "varargs", "keyword"]
    slot: int
    type: Type


class Operator(NamedTuple):
    """One declaration. `arguments` and `results` are counts.

    Attributes:
        effects: An item for each result, and then for each other argument that is written: the
            slot of the argument that it is, or None for a new value.
        leaf_slot: The argument that makes the result require grad.
        accumulators: Pairs of a result and the optional argument that it is, where that is given.
            The kit treats such an argument as only read, and copies the result into it.
        batched: The slot of each tensor that has a batch, and its other dimensions' number.
        maps_batches: Whether each item of the batch is computed apart.
        is_direct: Whether a call with a gradient needs no more than `direct.py` does.
        may_cast: Whether `out=` may have another dtype than the result.
    """

    name: str
    arguments: int
    results: int
    effects: tuple[int | None, ...]
    makes_arrays: bool = False
    makes_views: bool = False
    may_cast: bool = False
    has_derivatives: bool = False
    follows_numpy: bool = False
    has_objects: bool = False
    maps_batches: bool = False
    is_direct: bool = False
    autocast: str = ""
    batched: tuple[tuple[int, int], ...] = ()
    accumulators: tuple[tuple[int, int], ...] = ()
    leaf_slot: int | None = None


class Overload(NamedTuple):
    """One way to call an operator: the overload at `position` of the function at `path`.

    Attributes:
        signature: A function with the overload's parameters and defaults, which returns them by
            slot. Python binds the arguments by calling it.
        in_place: The result is written to the first argument, which is returned.
        record: The name of the named tuple that holds the results.
        obstacle: Why JAX and Dask, which run the kernel later, cannot make the call.
    """

    path: str
    position: int
    operator: Operator
    signature: Callable[..., Values]
    parameters: tuple[Parameter, ...]
    in_place: bool = False
    record: str = ""
    obstacle: str = ""

    def values(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Values:
        """The call's values. Each list is a tuple, whatever sequence the caller wrote."""
        values = self.signature(*args, **kwargs)
        for _, _, slot, type_ in self.parameters:
            if type_.element is not None:
                values[slot] = _with_tuples(values[slot], type_)
        return values

    def arguments(self, values: Values) -> tuple[list[Any], dict[str, Any]]:
        """The inverse of `values`."""
        args, kwargs = [], {}
        for name, passing, slot, _ in self.parameters:
            if passing == "keyword":
                kwargs[name] = values[slot]
            elif passing == "varargs":
                args += values[slot]
            else:
                args.append(values[slot])
        return args, kwargs

    def unpack(self, returned: Any) -> tuple[Any, ...]:
        """A tuple of the results, however many the function returns."""
        count = self.operator.results
        return tuple(returned) if count > 1 else (returned,) * count


def required(type_: Type) -> Type:
    """The type without its `?`."""
    return type_.element if type_.name == "optional" and type_.element is not None else type_


def innermost(type_: Type) -> Type:
    return type_ if type_.element is None else innermost(type_.element)


def _with_tuples(value: Any, type_: Type) -> Any:
    if type_.element is None or value is None:
        return value
    if type_.name == "optional":
        return _with_tuples(value, type_.element)
    if isinstance(value, str) or hasattr(value, "detach"):
        return value
    if isinstance(value, (list, tuple, range)) or (
        hasattr(value, "index") and hasattr(value, "count")
    ):
        return tuple([_with_tuples(item, type_.element) for item in value])
    return (value,) * type_.repeats if type_.repeats else value
