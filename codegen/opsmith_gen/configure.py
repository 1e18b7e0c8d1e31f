"""What `opsmith_add_library` runs while CMake configures. It prints CMake code."""

import os
from collections.abc import Iterable
from pathlib import Path

import click
import pybind11

from . import generate
from .commands import checked_api, files_argument, reporting, show
from .diagnostics import Diagnostic
from .displaced import check_package
from .emit.render import MARKER, render
from .output import Folder, locked
from .project import find_project


@click.command()
@files_argument
@click.option("--name", required=True)
@click.option("--out", required=True, type=Path)
@click.option("--package-dir", type=Path, help="The folder with the package's own modules.")
@click.option("--in-source", is_flag=True, help="Write the generated modules there too.")
def main(
    files: tuple[Path, ...], name: str, out: Path, package_dir: Path | None, in_source: bool
) -> None:
    written_dir = package_dir if in_source else None
    with reporting() as report:
        api = checked_api(files, name)
        if not files and (place := api.library.named_otherwise):
            message = f"CMakeLists.txt builds this as `{name}`; give the same name in both places"
            show([Diagnostic("warning", message, location=place)], 1)
        generate.write(api, out, [part for part in generate.PARTS if part != "stubs"], report)
        package = generate.emit("stubs", api)
        folders = {generate.folder_of("stubs", api, out): package}
        if written_dir:
            folders[written_dir] = package | _ignore_files(package)
        for folder, contents in folders.items():
            with locked(folder):
                Folder(folder, contents).update()
        inputs = [*api.library.files, *_own_files()]
        if package_dir:
            check_package(package_dir, name, package, report)
        if written_dir:
            # CMake configures again when an input is missing, which brings a deleted stub back.
            inputs += [written_dir / name for name in package if name != "__init__.py"]
        project = None if files else find_project()
        code = render(
            "cmake/configured.cmake.j2",
            declarations=[path.resolve() for path in api.library.files],
            inputs=[path.resolve() for path in inputs],
            project=project and project.root.resolve(),
            patterns=project.patterns if project else (),
            package_files=sorted(package),
            pybind11=Path(pybind11.get_include()),
        )
        # CMake takes a path as the bytes that the file system has.
        click.echo(os.fsencode(code))


def _ignore_files(package: Iterable[str]) -> dict[str, str]:
    """Each generated subpackage has git ignore it, since the project's .gitignore may not."""
    subpackages = {name.partition("/")[0] for name in package if "/" in name}
    return {f"{name}/.gitignore": f"# {MARKER}\n*\n" for name in subpackages}


def _own_files() -> list[Path]:
    """The generator itself, so that a new version of it regenerates."""
    root = Path(__file__).parent
    patterns = (
        "**/*.py",
        "loader/*.yaml",
        "templates/*/*.j2",
        "csrc/kit/**/*.cpp",
        "csrc/kit/**/*.h",
    )
    return sorted(path for pattern in patterns for path in root.glob(pattern))
