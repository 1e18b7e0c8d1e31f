"""Finds a module's stubs as the checkers do (PEP 561), and parses them."""

import ast
import re
import warnings
from importlib.util import decode_source
from pathlib import Path
from typing import NamedTuple

from ..diagnostics import Problem
from .model import Flaw

_MOST_FLAWS = 200
_HEADER = re.compile(r"( *)(?:async +)?(?:def|class) +(\w+)")


class Found(NamedTuple):
    """`hidden` says why a checker would not find the stubs. It is empty if one would."""

    files: dict[str, str]
    hidden: str = ""

    @property
    def has_stubs(self) -> bool:
        return any(name.endswith(".pyi") for name in self.files)


def find(name: str, location: Path, stubs: Path | None) -> Found:
    """The files of the top-level package of `name`, which is imported from `location`."""
    top = name.partition(".")[0]
    is_package = location.stem == "__init__" or location.is_dir()
    folder = location if location.is_dir() else location.parent
    root = (
        folder.parents[name.count(".") - (not is_package)] if is_package or "." in name else folder
    )
    files = _read(root, top, top, (".py", ".pyi"))
    for other, stem in (
        [(stubs, top), (stubs, f"{top}-stubs")] if stubs else [(root, f"{top}-stubs")]
    ):
        if given := _read(other, stem, top, (".pyi",)):
            return Found({k: v for k, v in files.items() if k.endswith(".py")} | given)
    if stubs:
        hint = f"the folder must hold `{top}.pyi`, or a folder `{top}` with stubs"
        raise Problem(f"there is no stub of `{top}` in {stubs}", hint)
    if not Found(files).has_stubs:
        return Found(files, "it has no stubs")
    if not (root / top).is_dir():
        return Found(
            files, f"mypy reads no stub beside a lone module; ship `{top}-stubs`, or a package"
        )
    marks = (
        root.joinpath(*name.split(".")[: n + 1], "py.typed") for n in range(name.count(".") + 1)
    )
    is_marked = any(mark.exists() for mark in marks)
    return Found(files, "" if is_marked else "mypy ignores its stubs, since it has no `py.typed`")


def _read(root: Path, stem: str, top: str, suffixes: tuple[str, ...]) -> dict[str, str]:
    paths = [root / f"{stem}{suffix}" for suffix in suffixes] + sorted((root / stem).rglob("*.py*"))
    files = {}
    for path in (each for each in paths if each.suffix in suffixes and each.is_file()):
        try:
            text = decode_source(path.read_bytes())
        except (SyntaxError, UnicodeError) as error:
            raise Problem(f"cannot read {path}: {error}", "save it as UTF-8") from None
        files[top + path.relative_to(root).as_posix().removeprefix(stem)] = text
    return files


def parse(file: str, text: str) -> tuple[ast.Module, str, list[Flaw]]:
    """The tree and the text of as much as is Python. A definition that is not keeps its name."""
    lines = text.split("\n")
    flaws: list[Flaw] = []
    while True:
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse("\n".join(lines)), "\n".join(lines), flaws
        except (SyntaxError, ValueError, RecursionError) as error:
            number = min(getattr(error, "lineno", None) or 1, len(lines))
            flaws.append(Flaw(file, number, getattr(error, "msg", str(error))))
        if len(flaws) == _MOST_FLAWS or not _drop(lines, number - 1):
            return ast.Module([], []), "", flaws


def _drop(lines: list[str], at: int) -> bool:
    """Replace the statement around a line, and keep the numbers of the others."""
    start = at
    # The rest of a signature that takes several lines.
    while (
        start and not _HEADER.match(lines[start]) and lines[start - 1].rstrip().endswith(("(", ","))
    ):
        start -= 1
    margin = len(lines[start]) - len(lines[start].lstrip())
    stop = at + 1
    while stop < len(lines) and lines[stop][: margin + 1].strip() in ("", ")"):
        stop += 1
    header = _HEADER.match(lines[start])
    while header and start and lines[start - 1].lstrip().startswith("@"):
        start -= 1
    before = lines[start:stop]
    stand_in = f"{header[2]}: object  # type: ignore" if header else "pass"
    lines[start:stop] = [" " * margin + stand_in, *[""] * (stop - start - 1)]
    return lines[start:stop] != before
