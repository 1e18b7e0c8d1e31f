"""What the subcommands share."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from ..diagnostics import Diagnostic, Problem, Report
from ..names import is_python_name
from ..project import declaration_files, find_project

if TYPE_CHECKING:
    from ..signatures.api import Api

_Command = TypeVar("_Command", bound=Callable[..., None])

files_argument = click.argument(
    "files", metavar="[FILE]...", nargs=-1, type=click.Path(path_type=Path)
)
name_option = click.option("--name", help="The library's name, in place of `library:`.")


def out_option(default: str) -> Callable[[_Command], _Command]:
    """The option `-o`. `default` says in words what applies without it."""
    folder = click.Path(file_okay=False, path_type=Path)
    return click.option("-o", "--out", type=folder, help=f"Where to write. {default}")


def output_folder(out: Path | None, files: Sequence[Path], in_project: str = "") -> Path:
    """`out`, which only a command that works on the project may leave out."""
    for folder in filter(Path.is_dir, files):
        raise Problem(f"{folder} is a folder", "for a project, go into it and name no FILE")
    if out is None and files:
        raise click.UsageError("Missing option '-o' / '--out'.")
    return out or find_project().root / in_project


def module_name(text: str) -> str:
    if not all(map(is_python_name, text.split("."))):
        raise Problem(f"`{text}` cannot name a module", "give the name by which Python imports it")
    return text


def checked_api(
    files: Sequence[Path], name: str | None, *, needs_name: bool = True, status: int = 1
) -> "Api":
    """The library of the files, or of the project. Shows its diagnostics, and exits on errors."""
    # Imported here, since a project's build leaves generating to CMake.
    from ..generate import analyse

    report = Report()
    api = analyse(declaration_files(files), name, report, needs_name=needs_name)
    show(report.diagnostics, status)
    return api


def show(diagnostics: Sequence[Diagnostic], status: int) -> None:
    """Show the diagnostics, and exit with `status` if there is an error among them."""
    if diagnostics:
        # Imported here, since most runs have nothing to show.
        from .. import display

        display.show(diagnostics)
    if any(diagnostic.severity == "error" for diagnostic in diagnostics):
        sys.exit(status)


@contextmanager
def reporting(status: int = 1) -> Iterator[Report]:
    """Show a problem with the user's input or files without a traceback, and exit.

    Whatever the block adds to the report is shown too.
    """
    report = Report()
    try:
        yield report
    except Problem as problem:
        report.error(problem)
    except BrokenPipeError:
        raise  # click ends quietly.
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        hint = "check the path, its permissions and the free space"
        report.error(Problem(f"{place}{error.strerror or error}", hint))
    show(report.diagnostics, status)
