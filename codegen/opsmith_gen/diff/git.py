"""Reads the files of a git revision, without touching the work tree."""

import os
import posixpath
import subprocess
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import NamedTuple

from ..diagnostics import Problem


class _Object(NamedTuple):
    id: str
    type: str
    content: bytes


class Revision:
    """A commit of the repository around the current folder. Paths start at the repository's top.

    Attributes:
        here: The path of the current folder.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.here = os.fsdecode(_git("rev-parse", "--show-prefix")).removesuffix("\n")
        # The name goes to git as input, never as an argument, so it cannot be taken for an option.
        commit = _object(f"{name}^{{commit}}") if name else None
        if commit is None:
            hint = "check the name; a shallow clone, as in CI, has to fetch the revision first"
            raise Problem(f"git knows no revision `{name}`", hint)
        self._commit = commit.id

    def read(self, path: str) -> bytes | None:
        """The content of a file. None if the revision has no file there."""
        found = self._find(path)
        return found.content if found and found.type == "blob" else None

    def is_folder(self, path: str) -> bool:
        found = self._find(path)
        return found is not None and found.type == "tree"

    def glob(self, folder: str, pattern: str) -> list[str]:
        """What `sorted(Path.glob(...))` would give in a checkout of the revision."""
        paths = [folder]
        for part in PurePosixPath(pattern).parts:
            paths = [
                posixpath.join(path, name) for path in paths for name in self._step(path, part)
            ]
        found = dict.fromkeys(map(posixpath.normpath, sorted(paths, key=PurePosixPath)))
        return [path for path in found if self._find(path)]

    def _step(self, folder: str, part: str) -> list[str]:
        if part == "**":
            return [".", *self._list(folder, ["-r", "-d"])]
        if not set(part) & set("*?["):
            return [part]
        return [name for name in self._list(folder, []) if fnmatchcase(name, part)]

    def _list(self, folder: str, options: Sequence[str]) -> list[str]:
        tree = self._find(folder)
        if tree is None or tree.type != "tree":
            return []
        names = _git("ls-tree", "--full-tree", "--name-only", "-z", *options, tree.id)
        return os.fsdecode(names).split("\0")[:-1]

    def _find(self, path: str) -> _Object | None:
        path = posixpath.normpath(path)
        if path.partition("/")[0] in ("..", ""):
            return None
        return _object(f"{self._commit}:{'' if path == '.' else path}")


def _object(name: str) -> _Object | None:
    if "\n" in name or "\0" in name:
        return None
    output = _git("cat-file", "--batch", "--follow-symlinks", text=f"{name}\n")
    header, _, content = output.partition(b"\n")
    match os.fsdecode(header).split(" "):
        case [id_, "blob" | "tree" | "commit" as type_, size] if size.isdigit():
            return _Object(id_, type_, content[: int(size)])
    return None


def _git(*arguments: str, text: str = "") -> bytes:
    hint = "to compare without git, name two files or folders"
    try:
        done = subprocess.run(
            ["git", *arguments], input=os.fsencode(text), capture_output=True, check=False
        )
    except OSError as error:
        raise Problem(f"cannot run git: {error.strerror}", hint) from None
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise Problem(f"git: {reason.removeprefix('fatal: ')}", hint)
    return done.stdout
