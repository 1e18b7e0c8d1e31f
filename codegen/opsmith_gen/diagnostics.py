"""Places in declaration files, and the problems found there."""

import re
from bisect import bisect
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
        self.failed = False

    def add(self, diagnostic: Diagnostic) -> None:
        self.diagnostics.append(diagnostic)
        self.failed |= diagnostic.severity == "error"

    def error(self, problem: Problem) -> None:
        self.add(Diagnostic("error", problem.message, problem.hint, problem.location))

    def reject(self, problem: Problem, entry: str, *, foreign: bool) -> None:
        """Record that an entry cannot be bound, which only a foreign file gets away with."""
        if foreign:
            message = f"{entry}: {problem.message}"
            self.add(Diagnostic("skipped", message, problem.hint, problem.location))
        else:
            self.error(problem)

    def warn(self, message: str, location: Location | None = None) -> None:
        """Record that a part of a declaration cannot work. The rest does, so it is no error."""
        self.add(Diagnostic("warning", message, location=location))

    def note(self, message: str) -> None:
        self.add(Diagnostic("note", message))

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Record a problem that the block raises, and carry on after the block."""
        try:
            yield
        except Problem as problem:
            self.error(problem)


class Vocabulary:
    """Known words, among which a hint takes the same work however many they are."""

    _MOST_COMPARED = 48
    _REACH = _MOST_COMPARED // 4

    def __init__(self, known: Iterable[str]) -> None:
        self._by_lower_case = {name.lower(): name for name in known}

    def suggest(self, word: str) -> str:
        """A hint that names the nearest of the words, or else all of them if they are few."""
        word, known = word.lower()[:100], self._by_lower_case
        are_few = len(known) <= self._MOST_COMPARED
        if close := get_close_matches(word, known if are_few else self._neighbours(word), n=1):
            return f"did you mean `{known[close[0]]}`?"
        if not are_few:
            return "check the spelling"
        return "use one of: " + ", ".join(known.values()) if known else "remove it"

    @cached_property
    def _orders(self) -> dict[int, list[str]]:
        """The words read forwards and backwards, each sorted."""
        return {step: sorted(word[::step] for word in self._by_lower_case) for step in (1, -1)}

    def _neighbours(self, word: str) -> Iterator[str]:
        """A slip leaves the start or the end of a word as it was."""
        for step, words in self._orders.items():
            at = bisect(words, word[::step])
            yield from (each[::step] for each in words[max(0, at - self._REACH) : at + self._REACH])


def suggest(word: str, known: Iterable[str]) -> str:
    """The hint of a `Vocabulary` that is needed once."""
    return Vocabulary(known).suggest(word)
