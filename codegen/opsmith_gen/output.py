"""Keeps a folder equal to what an emitter gives, and touches nothing else in it.

A manifest in the folder lists the files that are ours. A file enters it before it is written and
leaves it after it is deleted, so a run that is cut short loses track of none.
"""

from collections.abc import Mapping
from pathlib import Path

from .diagnostics import Problem
from .emit.render import MARKER

MANIFEST = ".opsmith-files"
_SCRATCH = ".opsmith-partial"

# A package may have these of its own, and then keeps them.
_REPLACEABLE = frozenset({"__init__.py", "py.typed", "torch.py"})


class Folder:
    """The difference between a folder and the files that belong in it, by their plain names."""

    def __init__(self, path: Path, files: Mapping[str, str]) -> None:
        self._path = path
        self._recorded = set((self._read(MANIFEST) or b"").decode(errors="replace").split())
        self._ours: set[str] = set()
        self._changed: dict[str, bytes] = {}
        present = {child.name for child in path.iterdir()} if path.is_dir() else set()
        for name, text in files.items():
            wanted = text.encode()
            found = self._read(name) if name in present else None
            if found is not None and found != wanted and not _is_generated(found):
                if name in _REPLACEABLE:
                    continue
                if name not in self._recorded:
                    hint = "move it away, or choose another output folder"
                    raise Problem(
                        f"{path / name} is in the way, and Opsmith did not write it", hint
                    )
            self._ours.add(name)
            if found != wanted:
                self._changed[name] = wanted
        self._obsolete = (self._recorded & present) - files.keys()

    @property
    def stale(self) -> list[Path]:
        return [self._path / name for name in sorted({*self._changed, *self._obsolete})]

    def update(self) -> None:
        self._path.mkdir(parents=True, exist_ok=True)
        (self._path / _SCRATCH).unlink(missing_ok=True)
        self._record(self._recorded | self._ours)
        # Deletions come first: a new name may differ from an old one only by case.
        for name in self._obsolete:
            (self._path / name).unlink()
        for name, content in self._changed.items():
            self._write(name, content)
        self._record(self._ours)

    def _record(self, names: set[str]) -> None:
        if names != self._recorded:
            self._write(MANIFEST, "".join(f"{name}\n" for name in sorted(names)).encode())
            self._recorded = names

    def _read(self, name: str) -> bytes | None:
        try:
            return (self._path / name).read_bytes()
        except FileNotFoundError:
            return None

    def _write(self, name: str, content: bytes) -> None:
        scratch = self._path / _SCRATCH
        try:
            # Exclusive, so that a link in its place is never written through.
            with scratch.open("xb") as file:
                file.write(content)
            scratch.replace(self._path / name)
        except OSError:
            scratch.unlink(missing_ok=True)
            raise


def _is_generated(content: bytes) -> bool:
    return MARKER.encode() in content.partition(b"\n")[0]
