"""Turns OLD and NEW, as the command line names them, into signatures."""

import os
import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from ..diagnostics import Diagnostic, Problem, Report, Source
from ..generate import analyse
from ..project import Project, declaration_patterns, find_project
from ..signatures.api import Api
from .git import Revision

_PROJECT_FILE = "pyproject.toml"
_SUFFIXES = (".yaml", ".yml")
# A colon within braces belongs to the revision, as in `main@{10:30}`.
_REVISION_AND_PATH = re.compile(r"((?:\{[^}]*\}|[^:{])+):(.+)", re.DOTALL)


def read_side(side: str, report: Report) -> Api:
    """A file or a folder if there is one by that name, and else a revision."""
    if side and os.path.lexists(side):
        return _analyse(_files(Path(side)), report)
    name, path = _split(side)
    try:
        revision = Revision(name)
    except Problem as problem:
        message = f"there is no file or folder `{side}`, and {problem.message}"
        raise Problem(message, "check the path, or the name of the revision") from None
    return _read_revision(revision, path, report)


def read_revision(side: str, report: Report) -> Api:
    """`REV` or `REV:PATH`, even if a file has that name."""
    name, path = _split(side)
    try:
        revision = Revision(name)
    except Problem as problem:
        if os.path.lexists(side):
            raise Problem(problem.message, f"to compare `{side}`, give NEW as well") from None
        raise
    return _read_revision(revision, path, report)


def read_work_tree(side: str, report: Report) -> Api:
    """What `REV` or `REV:PATH` is now."""
    _, path = _split(side)
    return _analyse(_files(Path(path)) if path else find_project().declarations(), report)


def _split(side: str) -> tuple[str, str]:
    match = _REVISION_AND_PATH.fullmatch(side)
    return (match[1], match[2]) if match else (side, "")


def _analyse(files: Sequence[Path], report: Report) -> Api:
    return analyse(files, None, report, needs_name=False)


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if (path / _PROJECT_FILE).is_file() and (
        patterns := declaration_patterns(path / _PROJECT_FILE)
    ):
        return Project(path, patterns).declarations()
    if files := sorted(file for file in path.iterdir() if _is_declaration(file.name)):
        return files
    raise _empty_folder(str(path))


def _is_declaration(name: str) -> bool:
    """Hidden files, such as `.readthedocs.yaml`, belong to other tools."""
    return name.endswith(_SUFFIXES) and not name.startswith(".")


def _empty_folder(name: str) -> Problem:
    return Problem(f"{name} has no YAML files", "name the folder that holds the declarations")


def _read_revision(revision: Revision, path: str, report: Report) -> Api:
    with TemporaryDirectory(prefix="opsmith-diff-") as folder:
        copies = _Copies(revision, Path(folder))
        own = Report()
        try:
            paths = _paths_at(copies, path) if path else _project_at(copies)
            api = _analyse([copies.of(each) for each in paths], own)
        except Problem as problem:
            raise Problem(copies.relabel(problem.message), problem.hint) from None
        for diagnostic in own.diagnostics:
            report.add(copies.relabelled(diagnostic))
        return api


class _Copies:
    """Files of a revision on disk, where the loader can read them. Messages name the originals."""

    def __init__(self, revision: Revision, folder: Path) -> None:
        self.revision = revision
        self._folder = folder
        self._labels: dict[str, str] = {}
        self._copy = re.compile(rf"{re.escape(f'{folder}{os.sep}')}\d+\.copy")
        self._original = cache(self._relabelled_source)

    def label(self, path: str) -> str:
        return f"{self.revision.name}:{posixpath.relpath(f'/{path}', f'/{self.revision.here}')}"

    def of(self, path: str) -> Path:
        content = self.revision.read(path)
        if content is None:
            hint = "check the path, which starts at the current folder, and that git tracks it"
            raise Problem(f"there is no file {self.label(path)}", hint)
        copy = self._folder / f"{len(self._labels)}.copy"
        copy.write_bytes(content)
        self._labels[str(copy)] = self.label(path)
        return copy

    def relabel(self, text: str) -> str:
        return self._copy.sub(lambda match: self._labels.get(match[0], match[0]), text)

    def _relabelled_source(self, source: Source) -> Source:
        return Source(Path(self.relabel(str(source.path))), source.text)

    def relabelled(self, diagnostic: Diagnostic) -> Diagnostic:
        where = diagnostic.location
        if where:
            where = where._replace(source=self._original(where.source))
        message, hint = self.relabel(diagnostic.message), self.relabel(diagnostic.hint)
        return replace(diagnostic, message=message, hint=hint, location=where)


def _project_at(copies: _Copies) -> list[str]:
    """The declarations of the project that was around the current folder."""
    here = PurePosixPath(copies.revision.here)
    for folder in (here, *here.parents):
        if paths := _declared(copies, str(folder)):
            return paths
    name = copies.revision.name
    hint = f"name the declarations after the revision, as in `{name}:ops.yaml`"
    raise Problem(f"there is no project here at `{name}`", hint)


def _declared(copies: _Copies, folder: str) -> list[str]:
    """The files that a project in this folder declares. Empty if there is no project."""
    project_file = posixpath.join(folder, _PROJECT_FILE)
    if copies.revision.read(project_file) is None:
        return []
    paths: list[str] = []
    for pattern in declaration_patterns(copies.of(project_file)):
        if not (found := copies.revision.glob(folder, pattern)):
            message = f"no file matches `{pattern}` of {copies.label(project_file)}"
            raise Problem(message, "a revision has only the files that this repository tracks")
        paths += found
    return list(dict.fromkeys(paths))


def _paths_at(copies: _Copies, given: str) -> list[str]:
    revision = copies.revision
    path = posixpath.normpath(posixpath.join(revision.here, os.path.relpath(given)))
    if path.partition("/")[0] == "..":
        raise Problem(f"{given} is outside the repository", "name a path that git tracks")
    if not revision.is_folder(path):
        return [path]
    if paths := _declared(copies, path):
        return paths
    if paths := [p for p in revision.glob(path, "*.y*") if _is_declaration(posixpath.basename(p))]:
        return paths
    raise _empty_folder(copies.label(path))
