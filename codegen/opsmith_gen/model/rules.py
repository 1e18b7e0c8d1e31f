"""`result` rules: how an output's shape and dtype follow from the arguments."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeAlias


@dataclass(frozen=True)
class Variable:
    """An argument, by its name in the schema. `is_given` marks an optional that is present."""

    name: str
    is_given: bool = False


@dataclass(frozen=True)
class Dimension:
    """A name in a pattern of `shapes`. A rule has that name's value in its place."""

    name: str


@dataclass(frozen=True)
class Apply:
    """A function of `csrc/kit/core/rules.h`, applied to operands, or one of these three.

    "dynamic" is a size that the kernel chooses, up to its one operand if that is not None. "either"
    is its second operand if the first holds, and else its third. "given" holds if none of its
    variables is None.
    """

    function: str
    operands: tuple[Expression, ...]


@dataclass(frozen=True)
class ShapeFunction:
    """The library's own C++ function, which takes every argument and returns a shape or strides."""

    name: str


Expression: TypeAlias = "int | Variable | Dimension | Apply | None"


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
    """Without `strides`, a new result is contiguous.

    Attributes:
        fill: What the elements start as. It may also be a parameter that is any number.
        condition: The argument without which an optional result is None.
        text: The shape as it was declared, for a reader.
    """

    shape: Apply | ShapeFunction
    dtype: DTypeRule
    strides: Apply | ShapeFunction | None = None
    fill: Expression | float = None
    condition: str = ""
    text: str = field(default="", compare=False)

    @property
    def dynamic_sizes(self) -> tuple[Expression, ...]:
        """The items of the shape that the kernel may choose, in order."""
        operands = self.shape.operands if isinstance(self.shape, Apply) else ()
        return tuple(each for each in operands if dynamic_in(each))


def parts_of(expression: Expression) -> Iterator[Expression]:
    """The expression, and all that is within it."""
    yield expression
    for operand in expression.operands if isinstance(expression, Apply) else ():
        yield from parts_of(operand)


def replaced(expression: Expression, leaf: Callable[[Expression], Expression]) -> Expression:
    """The expression with `leaf` applied to each part that has no operands."""
    if isinstance(expression, Apply):
        return Apply(expression.function, tuple(replaced(e, leaf) for e in expression.operands))
    return leaf(expression)


def dynamic_in(size: Expression) -> Apply | None:
    parts = (each for each in parts_of(size) if isinstance(each, Apply))
    return next((each for each in parts if each.function == "dynamic"), None)
