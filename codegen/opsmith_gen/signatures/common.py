"""The one signature that `inspect.signature` shows for all of a function's overloads."""

from collections.abc import Sequence

from ..model.schema import Constant, Fresh, Value
from ..names import unused
from .api import Function, Parameter


def common_signature(function: Function) -> list[str]:
    """The parts of a text signature, after any `self`."""
    overloads = [signature.parameters for signature in function.signatures]
    varargs = next((p for each in overloads for p in each if p.passing == "varargs"), None)
    positional = [signature.positional for signature in function.signatures]
    shared = [] if varargs else _shared_positions(positional, overloads)
    parts: list[str] = []
    for column in shared:
        optional = len(column) < len(overloads) or any("=" in part for part in parts)
        parts.append(_part(column, optional))
    if only := sum(any(p.passing == "positional_only" for p in column) for column in shared):
        parts.insert(only, "/")
    keywords: dict[str, list[Parameter]] = {}
    for each in overloads:
        for index, parameter in enumerate(each):
            is_named = parameter.passing == "positional" and index >= len(shared)
            if parameter.passing == "keyword" or is_named:
                keywords.setdefault(parameter.name, []).append(parameter)
    if varargs:
        keywords.pop(varargs.name, None)
        parts.append(f"*{varargs.name}")
    elif any(len(each) > len(shared) for each in positional):
        parts.append("*" + unused("args", {p.name for each in overloads for p in each}))
    elif keywords:
        parts.append("*")
    for same in keywords.values():
        optional = len(same) < len(overloads) or any(p.passing != "keyword" for p in same)
        parts.append(_part(same, optional))
    return parts


def _shared_positions(
    positional: list[tuple[Parameter, ...]], overloads: list[tuple[Parameter, ...]]
) -> list[list[Parameter]]:
    """The leading positions that have one name in every overload that has them."""
    columns: list[list[Parameter]] = []
    for index in range(max(map(len, positional))):
        column = [each[index] for each in positional if index < len(each)]
        named = [p for p in column if p.passing == "positional"] or column[:1]
        name = named[0].name
        elsewhere = sum(p.name == name for each in overloads for p in each)
        if any(p.name != name for p in named) or elsewhere > sum(p.name == name for p in column):
            break
        columns.append([p._replace(name=name) for p in column])
    return columns


def _part(same: Sequence[Parameter], optional: bool) -> str:
    name = same[0].name
    defaults = {_literal(p) for p in same if not p.required}
    if not defaults and not optional:
        return name
    return f"{name}={defaults.pop() if len(defaults) == 1 else '...'}"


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
