"""Shows how far a run has come: as a bar on a terminal, and else as a line for each stage."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from operator import length_hint
from typing import TypeVar

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from .. import display

_Item = TypeVar("_Item")


class Stages:
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._task = progress.add_task("")

    def begin(self, description: str, total: int | None = None) -> None:
        self._progress.remove_task(self._task)
        self._task = self._progress.add_task(description, total=total)
        if not self._progress.console.is_terminal:
            self._progress.console.print(description)

    def track(self, description: str, items: Iterable[_Item], total: int = 0) -> Iterator[_Item]:
        """`total` is for items that have no length."""
        self.begin(description, length_hint(items, total))
        for item in items:
            yield item
            self._progress.advance(self._task)


@contextmanager
def stages() -> Iterator[Stages]:
    terminal = display.console()
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    with Progress(
        *columns,
        TimeElapsedColumn(),
        console=terminal,
        transient=True,
        disable=not terminal.is_terminal,
    ) as progress:
        yield Stages(progress)
