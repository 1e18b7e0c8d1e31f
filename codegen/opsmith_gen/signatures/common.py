"""The one signature that `inspect.signature` shows for all of a function's overloads."""

from collections.abc import Sequence

from ..model.schema import Constant, Fresh, Value
from ..names import unused
from .api import Function, Parameter


def common_signature(function: Function) -> list[str]:
    """The parts of a text signature, after any `self`.

    Only what all overloads agree on has a name. `*args` and `**kwargs` stand for the rest.
    """
    overloads = [signature.parameters for signature in function.signatures]
    varargs = next((p for each in overloads for p in each if p.passing == "varargs"), None)
    positional = [signature.positional for signature in function.signatures]
    shared = [] if varargs else _shared_positions(positional, overloads)
    parts = [_part(column) for column in shared]
    if only := sum(column[0].passing == "positional_only" for column in shared):
        parts.insert(only, "/")
    by_name: dict[str, list[Parameter]] = {}
    for each, placed in zip(overloads, positional, strict=True):
        for parameter in (p for p in each[len(placed[: len(shared)]) :] if p.takes_keyword):
            by_name.setdefault(parameter.name, []).append(parameter)
    keywords = [
        same
        for same in by_name.values()
        if all(p.passing == "keyword" for p in same) and _agree(same, len(overloads))
    ]
    names = {parameter.name for each in overloads for parameter in each}
    if varargs:
        parts.append(f"*{varargs.name}")
    elif any(len(each) > len(shared) for each in positional):
        parts.append("*" + unused("args", names))
    elif keywords:
        parts.append("*")
    parts += map(_part, keywords)
    return parts + ["**" + unused("kwargs", names)] * (len(keywords) < len(by_name))


def _shared_positions(
    positional: list[tuple[Parameter, ...]], overloads: list[tuple[Parameter, ...]]
) -> list[list[Parameter]]:
    """The leading positions that are passed in one way, and under one name if under any."""
    columns: list[list[Parameter]] = []
    for index in range(max(map(len, positional))):
        column = [each[index] for each in positional if index < len(each)]
        names = {p.name if p.takes_keyword else "" for p in column}
        name = column[0].name
        elsewhere = sum(p.name == name for each in overloads for p in each)
        is_only_here = elsewhere == sum(p.name == name for p in column)
        follows_default = bool(columns) and "=" in _part(columns[-1])
        if len(names) > 1 or not is_only_here or not _agree(column, len(positional)):
            break
        if follows_default and "=" not in _part(column):
            break
        columns.append(column)
    return columns


def _agree(same: Sequence[Parameter], overloads: int) -> bool:
    """Whether every overload requires it, or else those that have a default have the same."""
    defaults = {parameter.default for parameter in same} - {None}
    return len(defaults) == 1 or (not defaults and len(same) == overloads)


def _part(same: Sequence[Parameter]) -> str:
    defaults = [_literal(p) for p in same if not p.required]
    return f"{same[0].name}={defaults[0]}" if defaults else same[0].name


def _literal(parameter: Parameter) -> str:
    """The default if CPython can read it back, which it can only for a literal."""
    default = parameter.argument.default
    source = parameter.default or "..."
    # Python 3.11 finds the `/` by counting commas, those within a default too.
    miscounted = parameter.passing == "positional_only" and "," in source
    return "..." if miscounted or (default and _has_constant(default.value)) else source


def _has_constant(value: Value) -> bool:
    if isinstance(value, tuple):
        return any(map(_has_constant, value))
    return isinstance(value, Constant | Fresh)
