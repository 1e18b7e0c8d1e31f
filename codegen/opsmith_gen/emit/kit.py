"""Copies modules of the Python kit into a library's package."""

from pathlib import Path

from .. import modules
from .render import MARKER

_KIT = Path(__file__).parent.parent / "kit"


def copies(folder: str = "") -> dict[str, str]:
    """The modules in one folder of the kit, each under the line that marks a generated file."""
    return {
        f"{modules.CALLS}/{path.relative_to(_KIT).as_posix()}": (
            f"# {MARKER}\n{path.read_text(encoding='utf-8')}"
        )
        for path in sorted((_KIT / folder).glob("*.py"))
    }
