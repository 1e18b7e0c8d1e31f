"""`result` rules: how an output's shape and dtype follow from the arguments."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias


@dataclass(frozen=True)
class Variable:
    """An argument, by its name in the schema."""

    name: str


@dataclass(frozen=True)
class Apply:
    """A function of `csrc/core/rules.h`, applied to operands."""

    function: str
    operands: tuple[Expression, ...]


@dataclass(frozen=True)
class ShapeFunction:
    """The library's own C++ function, which takes every argument and returns a shape."""

    name: str


Expression: TypeAlias = "int | Variable | Apply | None"


@dataclass(frozen=True)
class DTypeRule:
    """Where an output's dtype comes from.

    `names` holds a dtype if `kind` is "fixed", a tensor for "same", tensors for "promote" and a
    `ScalarType` argument for "argument". `fallback` applies when that argument is None.
    """

    kind: Literal["fixed", "same", "promote", "argument", "default"]
    names: tuple[str, ...] = ()
    fallback: DTypeRule | None = None


@dataclass(frozen=True)
class Rule:
    shape: Apply | ShapeFunction
    dtype: DTypeRule
