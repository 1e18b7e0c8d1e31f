"""Shows diagnostics on the terminal."""

from collections.abc import Iterable
from typing import IO

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from .diagnostics import Diagnostic, Location

_STYLES = {"error": "bold red", "warning": "bold yellow", "skipped": "yellow", "note": "cyan"}
_EXCERPT_WIDTH = 110
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160)], " ")


def console(file: IO[str] | None = None) -> Console:
    """It writes to the standard error, or as plain text to `file`."""
    plain = None if file is None else False
    return Console(
        file=file,
        force_terminal=plain,
        force_jupyter=False,
        stderr=True,
        soft_wrap=True,
        markup=False,
        highlight=False,
        emoji=False,
    )


def show(diagnostics: Iterable[Diagnostic], terminal: Console | None = None) -> None:
    terminal = terminal or console()
    for diagnostic in sorted(dict.fromkeys(diagnostics), key=_position):
        terminal.print(_render(diagnostic))


def _position(diagnostic: Diagnostic) -> tuple[bool, bool, str, int, int]:
    where = diagnostic.location
    place = (str(where.source.path), where.line, where.column) if where else ("", 0, 0)
    return (diagnostic.severity == "error", diagnostic.severity == "note", *place)


def _render(diagnostic: Diagnostic) -> Text:
    style = _STYLES[diagnostic.severity]
    text = Text()
    if diagnostic.location:
        text.append(f"{diagnostic.location}: ", "bold")
    text.append(f"{diagnostic.severity}: ", style)
    text.append(diagnostic.message.translate(_CONTROLS))
    if diagnostic.severity == "error":
        if diagnostic.location:
            text.append(_excerpt(diagnostic.location, style))
        if diagnostic.hint:
            text.append("\n  help: ", "bold cyan")
            text.append(diagnostic.hint.translate(_CONTROLS))
    return text


def _excerpt(location: Location, style: str) -> Text:
    lines = location.source.lines
    line = lines[location.line - 1] if location.line <= len(lines) else ""
    start = max(0, location.column - _EXCERPT_WIDTH + 20)
    lead = "..." if start else ""
    tail = "..." if len(line) > start + _EXCERPT_WIDTH else ""
    shown = line[start : start + _EXCERPT_WIDTH].translate(_CONTROLS)
    indent = len(lead) + cell_len(shown[: location.column - 1 - start])
    gutter = f"  {location.line} "
    return Text.assemble(
        (f"\n{gutter}| ", "dim"),
        f"{lead}{shown}{tail}",
        (f"\n{' ' * len(gutter)}| ", "dim"),
        (" " * indent + "^", style),
    )
