"""`shapes`: the pattern of each tensor, and what follows from them."""

from collections.abc import Container
from dataclasses import dataclass
from typing import NamedTuple

from .rules import Expression


class Pattern(NamedTuple):
    """`sizes` are those of the last dimensions. With `has_batch` any others may come before."""

    argument: str
    has_batch: bool
    sizes: tuple[Expression, ...]
    text: str


class Origin(NamedTuple):
    """How a name gets its value, which is in terms of the arguments.

    Attributes:
        argument: The tensor whose shape gives it. Empty for an `int` parameter.
        needs: The optional arguments without which it has none.
    """

    name: str
    value: Expression
    argument: str = ""
    needs: frozenset[str] = frozenset()


class Demand(NamedTuple):
    """The length that a dimension must have, if the arguments in `needs` are given.

    `dim` counts from the end. `origins` are those of the names that `size` was made of.
    """

    argument: str
    dim: int
    size: Expression
    needs: frozenset[str]
    origins: tuple[Origin, ...]


@dataclass(frozen=True)
class Shapes:
    patterns: tuple[Pattern, ...] = ()
    origins: tuple[Origin, ...] = ()
    demands: tuple[Demand, ...] = ()

    def pattern_of(self, argument: str) -> Pattern | None:
        return next((each for each in self.patterns if each.argument == argument), None)

    def origin_of(self, name: str, given: Container[str] = ()) -> Origin | None:
        """The first that needs no other optional arguments than those `given`."""
        usable = (each for each in self.origins if all(n in given for n in each.needs))
        return next((each for each in usable if each.name == name), None)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(origin.name for origin in self.origins))

    @property
    def batched(self) -> list[Pattern]:
        return [pattern for pattern in self.patterns if pattern.has_batch]
