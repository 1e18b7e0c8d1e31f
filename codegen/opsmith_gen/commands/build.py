from pathlib import Path

import click

from .. import build, install
from ..diagnostics import Problem
from ..project import find_project
from . import checked_api, files_argument, name_option, out_option, output_folder, reporting

_CPP_SUFFIXES = (".cpp", ".cc", ".cxx", ".cu")


@click.command("build")
@files_argument
@out_option("With --wheel the default is dist.")
@name_option
@click.option("--wheel", is_flag=True, help="Build the project's wheel.")
def command(files: tuple[Path, ...], out: Path | None, name: str | None, wheel: bool) -> None:
    """Generate, then compile. Each FILE holds declarations or, if it is C++, kernels.

    Without FILE it builds the project around the current folder, and makes it importable.
    """
    if files:
        if wheel:
            raise click.UsageError("--wheel builds a project, and takes no FILE.")
        _build_files(files, output_folder(out, files), name)
        return
    root = find_project().root
    if name or (out and not wheel):
        raise click.UsageError("A project's CMakeLists.txt decides its name and its place.")
    if wheel:
        install.build_wheel(root, out or root / "dist")
        return
    for package in build.compile_project(root):
        outcome = install.update_editable(package, root) or install.link(package)
        click.echo(f"Built {package}\n{outcome}")


def _build_files(files: tuple[Path, ...], out: Path, name: str | None) -> None:
    from .. import generate

    sources = [file for file in files if file.suffix in _CPP_SUFFIXES]
    declarations = [file for file in files if file.suffix not in _CPP_SUFFIXES]
    if not declarations:
        raise Problem("only C++ files were given", "name the declaration files too")
    for source in sources:
        if not source.is_file():
            raise Problem(f"there is no file {source}", "check the path")
    api = checked_api(declarations, name)
    with reporting() as report:
        generate.write(api, out, list(generate.PARTS), report)
    build.compile_generated(api.library.name, out, sources)
    click.echo(f"Built {generate.folder_of('stubs', api, out)}")
    click.echo(f"Add {out} to PYTHONPATH to import it.")
