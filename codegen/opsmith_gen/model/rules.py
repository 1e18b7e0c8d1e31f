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
    """A function of `csrc/kit/core/rules.h`, applied to operands."""

    function: str
    operands: tuple[Expression, ...]


@dataclass(frozen=True)
class ShapeFunction:
    """The library's own C++ function, which takes every argument and returns a shape or strides."""

    name: str


Expression: TypeAlias = "int | Variable | Apply | None"


@dataclass(frozen=True)
class DTypeRule:
    """Where an output's dtype comes from.

    `names` holds a dtype if `kind` is "fixed", a tensor for "same", tensors and numbers for
    "promote", a `ScalarType` argument for "argument", and the library's own C++ function for
    "function". `fallback` applies when that argument is None. "adjusted" names a function of
    `csrc/kit/core/rules.h`, which changes the dtype that `fallback` gives.
    """

    kind: Literal["fixed", "same", "promote", "argument", "default", "adjusted", "function"]
    names: tuple[str, ...] = ()
    fallback: DTypeRule | None = None

    @property
    def arguments(self) -> tuple[str, ...]:
        """The arguments that the rule names."""
        own = self.names if self.kind in ("same", "promote", "argument") else ()
        return (*own, *(self.fallback.arguments if self.fallback else ()))

    @property
    def is_computed(self) -> bool:
        """Whether it may give a dtype that no argument has, to which a kernel must convert."""
        is_own = self.kind in ("promote", "adjusted", "function")
        return is_own or (self.fallback is not None and self.fallback.is_computed)


@dataclass(frozen=True)
class Rule:
    """Without `strides`, a new result is contiguous."""

    shape: Apply | ShapeFunction
    dtype: DTypeRule
    strides: Apply | ShapeFunction | None = None
