"""Formulas: those of `derivatives`, for the gradient of each input, and that of `equals`."""

from dataclasses import dataclass
from typing import NamedTuple

from ..diagnostics import Location


class Saved(NamedTuple):
    """What a formula needs from the call: a value, or with `attribute` only that of it.

    `slot` counts the arguments and then the results. `variable` is its name in the formula.
    """

    variable: str
    slot: int
    attribute: str = ""


class Use(NamedTuple):
    """A formula's use of an operator. `positional` is None if a `*` leaves the count open."""

    name: str
    role: str  # "function", "method", "property" or "constant".
    location: Location
    positional: int | None = 0
    keywords: tuple[str, ...] = ()


@dataclass(frozen=True)
class Derivative:
    """The gradient of one input, or a tuple with those of several.

    `source` is a Python expression in `gradient` and the saved variables. It reaches the package's
    module `m` as `__m`, which no parameter can hide. It is empty if nothing depends on the inputs.
    """

    inputs: tuple[str, ...]
    source: str = ""
    gradient: str = "grad"
    saved: tuple[Saved, ...] = ()
    uses: tuple[Use, ...] = ()
    modules: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Formula:
    """`equals`. `source` is spelt as for a derivative, in the `variables`. `text` is as written."""

    source: str
    text: str
    variables: tuple[str, ...]
    uses: tuple[Use, ...]
    modules: frozenset[str]
