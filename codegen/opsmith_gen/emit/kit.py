"""Copies modules of the Python kit into a library's package."""

from collections.abc import Container
from pathlib import Path, PurePosixPath

from .. import modules
from .render import MARKER

_KIT = Path(__file__).parent.parent / "kit"


def copies(folder: str = "", into: str = "", without: Container[str] = ()) -> dict[str, str]:
    """The modules in one folder of the kit, each under the line that marks a generated file."""
    package = PurePosixPath(into or f"{modules.CALLS}/{folder}")
    return {
        str(package / path.name): (f"# {MARKER}\n{path.read_text(encoding='utf-8')}")
        for path in sorted((_KIT / folder).glob("*.py"))
        if path.stem not in without
    }
