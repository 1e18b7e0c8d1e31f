"""Places in declaration files, and the problems found there."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple


@dataclass(frozen=True, eq=False)
class Source:
    path: Path
    text: str = field(repr=False)

    @cached_property
    def lines(self) -> list[str]:
        # YAML's line breaks, which are fewer than those of str.splitlines.
        return re.split("[\n\x85\u2028\u2029]", self.text)


class Location(NamedTuple):
    """A line and a column, both counted from 1."""

    source: Source
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.source.path}:{self.line}:{self.column}"


@dataclass(frozen=True)
class Diagnostic:
    severity: Literal["error", "warning", "skipped", "note"]
    message: str
    hint: str = ""
    location: Location | None = None


class Problem(Exception):
    """Something wrong with the user's input. `hint` says what to do about it."""

    def __init__(self, message: str, hint: str, location: Location | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.location = location


class Report:
    """Collects the problems of one run, so that the user sees all of them at once."""

    def __init__(self) -> None:
        self.diagnostics: list[Diagnostic] = []

    @property
    def failed(self) -> bool:
        return any(item.severity == "error" for item in self.diagnostics)

    def error(self, problem: Problem) -> None:
        self.diagnostics.append(
            Diagnostic("error", problem.message, problem.hint, problem.location)
        )

    def reject(self, problem: Problem, entry: str, *, foreign: bool) -> None:
        """Record that an entry cannot be bound, which only a foreign file gets away with."""
        if foreign:
            message = f"{entry}: {problem.message}"
            self.diagnostics.append(Diagnostic("skipped", message, problem.hint, problem.location))
        else:
            self.error(problem)

    def warn(self, message: str, location: Location | None = None) -> None:
        """Record that a part of a declaration cannot work. The rest does, so it is no error."""
        self.diagnostics.append(Diagnostic("warning", message, location=location))

    def note(self, message: str) -> None:
        self.diagnostics.append(Diagnostic("note", message))

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Record a problem that the block raises, and carry on after the block."""
        try:
            yield
        except Problem as problem:
            self.error(problem)


def suggest(word: str, known: Iterable[str]) -> str:
    """A hint that names the nearest of the known words, or else all of them."""
    by_lower_case = {name.lower(): name for name in known}
    if close := get_close_matches(word.lower()[:100], by_lower_case, n=1):
        return f"did you mean `{by_lower_case[close[0]]}`?"
    if not by_lower_case:
        return "remove it"
    return "use one of: " + ", ".join(by_lower_case.values())
