"""Keeps a folder equal to what Opsmith made for it, and touches nothing else in it.

A manifest in the folder lists the files that are ours. A file enters it before it is written and
leaves it after it is deleted, so a run that is cut short loses track of none.
"""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from . import modules
from .diagnostics import Problem
from .emit.render import MARKER

SCRATCH = ".opsmith-partial"


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Create the folder, and keep other runs of Opsmith out of it."""
    folder.mkdir(parents=True, exist_ok=True)
    if sys.platform == "win32":
        from filelock import FileLock

        with FileLock(folder / ".opsmith-lock"):
            yield
    else:
        import fcntl

        # A lock on the folder itself leaves no file behind.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)


class Folder:
    """The difference between a folder and the files that belong in it, by their relative paths."""

    manifest = ".opsmith-files"
    # A package may have these of its own, and then keeps them.
    replaceable = frozenset({"__init__.py", "py.typed", f"{modules.TORCH}.py"})

    def __init__(self, path: Path, files: Mapping[str, str | bytes]) -> None:
        self.path = path
        self.names = tuple(files)
        listed = self._read(self.manifest) or b""
        self._recorded = set(map(os.fsdecode, listed.splitlines()))
        self._ours: set[str] = set()
        self._changed: dict[str, bytes] = {}
        dropped = set(filter(self._holds, self._recorded - files.keys()))
        present = self._present([*files, *dropped])
        for name, content in files.items():
            wanted = content.encode() if isinstance(content, str) else content
            found = self._read(name) if name in present else None
            if found is not None and found != wanted and not is_generated(found):
                if name in self.replaceable:
                    continue
                if name not in self._recorded:
                    hint = "move it away, or choose another output folder"
                    raise Problem(
                        f"{path / name} is in the way, and Opsmith did not write it", hint
                    )
            self._ours.add(name)
            if found != wanted:
                self._changed[name] = wanted
        self._obsolete = dropped & present

    @property
    def stale(self) -> list[Path]:
        return [self.path / name for name in sorted({*self._changed, *self._obsolete})]

    def update(self) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        (self.path / SCRATCH).unlink(missing_ok=True)
        self._record(self._recorded | self._ours)
        # Deletions come first: a new name may differ from an old one only by case.
        for name in self._obsolete:
            (self.path / name).unlink()
        for name, content in self._changed.items():
            self._write(name, content)
        self._record(self._ours)

    def _present(self, names: Iterable[str]) -> set[str]:
        """What lies beside these files, by listing: a lookup may ignore the case of a name."""
        return {
            str(parent / child.name)
            for parent in {PurePosixPath(name).parent for name in names}
            if (self.path / parent).is_dir()
            for child in (self.path / parent).iterdir()
        }

    def _holds(self, name: str) -> bool:
        """Whether it is a file in the folder. An edited manifest, or a link, can lead outside."""
        path = self.path / name
        is_file = path.is_symlink() or path.is_file()
        return is_file and path.parent.resolve().is_relative_to(self.path.resolve())

    def _record(self, names: set[str]) -> None:
        if names != self._recorded:
            self._write(self.manifest, os.fsencode("".join(f"{name}\n" for name in sorted(names))))
            self._recorded = names

    def _read(self, name: str) -> bytes | None:
        try:
            return (self.path / name).read_bytes()
        except FileNotFoundError:
            return None

    def _write(self, name: str, content: bytes) -> None:
        scratch = self.path / SCRATCH
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            # Exclusive, so that a link in its place is never written through.
            with scratch.open("xb") as file:
                file.write(content)
            scratch.replace(self.path / name)
        except OSError:
            scratch.unlink(missing_ok=True)
            raise


def is_generated(content: bytes) -> bool:
    return MARKER.encode() in content.partition(b"\n")[0]
