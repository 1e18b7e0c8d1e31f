"""What a `doc` says."""

from collections.abc import Mapping
from dataclasses import dataclass, field

MARKUPS = ("text", "rst", "markdown")


@dataclass(frozen=True)
class Doc:
    """A parsed docstring. `parameters` is keyed by the names in the schema."""

    summary: str
    body: str = ""
    parameters: Mapping[str, str] = field(default_factory=dict)
    returns: str = ""
    raises: tuple[tuple[str, str], ...] = ()
    notes: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    warns: tuple[tuple[str, str], ...] = ()
    warnings: tuple[str, ...] = ()
    see_also: str = ""
    references: str = ""
    markup: str = MARKUPS[0]
