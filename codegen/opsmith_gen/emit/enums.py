"""The C++ enums that stand for `choices`."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..model.library import Operator
from ..names import camel_case, unused


class Enum(NamedTuple):
    """The C++ enum of a `str` with `choices`. Each member has its text."""

    name: str
    members: tuple[tuple[str, str], ...]
    is_declared: bool = False


def members_for(texts: Iterable[str]) -> tuple[tuple[str, str], ...]:
    members: dict[str, str] = {}
    for text in texts:
        members[unused(_type_name(text, "Value"), members)] = text
    return tuple(members.items())


def name_enums(operators: Sequence[Operator]) -> dict[tuple[Operator, str], Enum]:
    """The enum of each parameter with choices. Overloads with the same choices share one."""
    enums: dict[tuple[Operator, str], Enum] = {}
    by_name: dict[str, Enum] = {}
    for operator in operators:
        for parameter, choices in operator.choices.items():
            texts = [choice for choice in choices if isinstance(choice, str)]
            if not texts:
                continue
            if named := operator.choice_types.get(parameter):
                enums[operator, parameter] = Enum(named.name, members_for(texts), is_declared=True)
                continue
            stem = _type_name(f"{operator.schema.name} {parameter}", "Choice")
            enum = Enum(stem, members_for(texts))
            if by_name.get(stem, enum) != enum:
                longer = _type_name(f"{operator.schema.full_name} {parameter}", "Choice")
                enum = enum._replace(name=unused(longer, by_name))
            by_name[enum.name] = enums[operator, parameter] = enum
    return enums


def _type_name(text: str, prefix: str) -> str:
    name = camel_case(text)
    return name if name[:1].isalpha() else prefix + name
