"""How a call of an outside module is written."""

import re
from collections.abc import Container, Mapping
from typing import TypeAlias

from ...existing.model import Definition, Overload
from ..calls import Statement
from ..values import Value

# The object before the dot. No parameter can have this name.
SELF = "."
Arguments: TypeAlias = Mapping[str, Value]


def statement(
    definition: Definition, overload: Overload, arguments: Arguments, named: Container[str] = ()
) -> Statement:
    """It passes by position all that it can, until it comes to one of `named`.

    A property's overload has a parameter only if it stands for the setter.
    """
    variables = tuple({each.name: each for v in arguments.values() for each in v.objects}.values())
    owner = arguments[SELF].source if SELF in arguments else definition.owner
    callee = owner if definition.role == "constructor" else f"{owner}.{definition.name}"
    if definition.role == "property":
        for parameter in overload.parameters:
            return Statement(f"{callee} = {arguments[parameter.name].source}", variables, owner)
        return Statement(callee, variables)
    parts, is_placed = [], True
    for name, kind, _, _ in overload.parameters:
        is_placed &= name in arguments and name not in named and kind != "KEYWORD_ONLY"
        if name in arguments:
            parts.append(f"{name}=" * (not is_placed) + arguments[name].source)
    return Statement(f"{callee}({', '.join(parts)})", variables)


def expression(call: Statement) -> str:
    """The call with its variables written out."""
    recipes = {variable.name: variable.recipe for variable in call.variables}
    return re.sub(
        r"'[^']*'|(?<![\w.])x\d\w*(?![\w=])", lambda m: recipes.get(m[0], m[0]), call.source
    )
