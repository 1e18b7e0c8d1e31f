"""The values that a schema can give as defaults, and which of them each type takes.

Each function returns the value as its type holds it, or raises a ValueError that says what to do.
"""

import re
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True, slots=True)
class Constant:
    """A named default: a dtype, a layout or a memory format, by its Python name."""

    name: str


@dataclass(frozen=True, slots=True)
class Fresh:
    """A declared struct with the defaults of its fields: `Options()`."""

    name: str


Value: TypeAlias = "bool | int | float | str | Constant | Fresh | tuple[Value, ...] | None"


def refuse(value: Value) -> Value:
    raise ValueError("change the default or the type")


def as_bool(value: Value) -> Value:
    return bool(value) if value in (0, 1) else refuse(value)


def as_int(value: Value) -> Value:
    return int(value) if isinstance(value, int) else refuse(value)


def as_float(value: Value) -> Value:
    return float(value) if isinstance(value, int | float) else refuse(value)


def as_number(value: Value) -> Value:
    return value if isinstance(value, int | float) else refuse(value)


def as_text(value: Value) -> Value:
    return value if isinstance(value, str) else refuse(value)


def as_device(value: Value) -> Value:
    if isinstance(value, str) and not re.fullmatch("(cpu|cuda|meta)(:[0-9]{1,2})?", value):
        raise ValueError('write a device, such as "cpu" or "cuda:0"')
    return as_text(value)
