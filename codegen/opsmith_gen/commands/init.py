import ctypes
import shlex
import sys
from pathlib import Path

import click

from .. import scaffold
from ..diagnostics import Problem
from ..loader import check_library_name


@click.command("init")
@click.argument("folder", metavar="NAME", type=click.Path(file_okay=False, path_type=Path))
def command(folder: Path) -> None:
    """Write a small working project to the folder NAME."""
    name = folder.resolve().name.replace("-", "_")
    check_library_name(name)
    if name.lower() == "opsmith" or name != name.strip("_"):
        hint = "a distribution's name starts and ends with a letter or digit, and is not `opsmith`"
        raise Problem(f"`{name}` cannot name a project", hint)
    c_library = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
    if hasattr(c_library, name.partition(".")[0]):
        hint = "the library's C++ namespace would clash with it: choose another name"
        raise Problem(f"`{name}` cannot name a project, since C's library has that name", hint)
    requirement = scaffold.requirement()
    files = {folder / p: text for p, text in scaffold.project_files(name, requirement).items()}
    for path in files:
        if path.exists():
            raise Problem(f"{path} exists already", "choose another name: nothing was written")
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    click.echo(
        f"Wrote the project {name}. Next:\n\n  cd {shlex.quote(str(folder))}\n  opsmith build"
    )
    if "@" not in requirement:
        advice = "For `pip install .`, add `--find-links DIR`, where DIR holds Opsmith's wheel."
        click.echo(f"\nOpsmith is not on PyPI. {advice}")
    elif "file://" in requirement:
        click.echo(
            f"\npyproject.toml and the workflows get Opsmith as `{requirement}`."
            "\nTo build on another machine, change that to a URL which it can reach."
        )
