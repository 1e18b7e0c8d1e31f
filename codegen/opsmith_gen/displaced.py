"""Finds the author's files that have the name of one of a package's generated modules."""

from collections.abc import Iterable
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from .diagnostics import Report
from .output import Folder, is_generated


def check_package(folder: Path, library: str, files: Iterable[str], report: Report) -> None:
    """`folder` has the package's own modules, and `files` are the generated ones."""
    paths = [Path(name) for name in files if name.endswith(".py") and name != "__init__.py"]
    for package in sorted({path.parts[0] for path in paths if path.parent.name}):
        hidden = folder / f"{package}.py"
        if hidden.is_file() and not is_generated(hidden.read_bytes()):
            report.warn(f"the generated package `{library}.{package}` hides {hidden}")
    for file in (path for path in paths if not path.parent.name):
        # Python prefers each of these to a plain module.
        names = [f"{file.stem}/__init__.py", *(file.stem + each for each in EXTENSION_SUFFIXES)]
        rivals = [folder / name for name in names if (folder / name).is_file()]
        namesake = folder / file
        if namesake.is_file() and not is_generated(namesake.read_bytes()):
            if file.name in Folder.replaceable:
                rivals.append(namesake)
            else:
                report.warn(f"the generated {file} replaces {namesake} when it is installed")
        for rival in rivals:
            report.warn(f"{rival} takes the place of the generated module `{library}.{file.stem}`")
