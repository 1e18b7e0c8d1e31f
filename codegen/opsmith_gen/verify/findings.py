"""What a run is asked, and what it finds. A result's names are those of the JSON report."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

Fault: TypeAlias = Literal[
    "accepted-but-type-error",
    "rejected-but-runs",
    "wrong-result-type",
    "stale",
    "name",
    "signature",
    "example",
    "page",
    "gradient",
    "stub",
    "unresolved",
    "any",
    "crash",
    "hang",
]


class Options(NamedTuple):
    """`folder` holds the built package, where that is not importable as it is.

    Without `checkers`, all that are installed take part.
    """

    folder: Path | None
    seed: int
    timeout: float
    acceptance_only: bool = False
    gradients: bool = False
    checkers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Finding:
    """`subject` is a dotted name, and `setup` holds the assignments that `call` needs.

    Attributes:
        cause: What the findings of several subjects have in common. Empty if they are not grouped.
        others: The other subjects with that cause.
        suggestion: What would make the stub true.
        is_known: The baseline has it too.
    """

    fault: Fault
    subject: str
    detail: str
    call: str = ""
    setup: tuple[str, ...] = ()
    checkers: tuple[str, ...] = ()
    cause: str = ""
    others: tuple[str, ...] = ()
    suggestion: str = ""
    is_known: bool = False


@dataclass
class Result:
    """What was checked, and what was wrong.

    Attributes:
        results: How many of the calls gave a result that was held against its revealed type.
        gradients: How many gradients were held against finite differences.
        unreached: The functions for which no call succeeded.
        reasons: Why, for those of them whose reason is known.
        skipped: Sentences that say what could not be checked here.
        limits: Disagreements that no stub of the library can mend, and that are no faults.
    """

    library: str
    seed: int
    checkers: list[str] = field(default_factory=list)
    arrays: list[str] = field(default_factory=list)
    functions: int = 0
    calls: int = 0
    results: int = 0
    signatures: int = 0
    examples: int = 0
    gradients: int = 0
    unreached: list[str] = field(default_factory=list)
    reasons: dict[str, str] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
    limits: list[Finding] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
