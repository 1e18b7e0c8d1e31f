from pathlib import Path

import click

from .. import build, install
from ..diagnostics import Problem
from ..project import find_project
from ..sources import CPP_SUFFIXES
from ..wheel import build_wheel
from . import checked_api, files_argument, name_option, out_option, output_folder, reporting


@click.command("build")
@files_argument
@out_option("With --wheel the default is dist.")
@name_option
@click.option("--wheel", is_flag=True, help="Build the project's wheel.")
@click.option(
    "--exclude",
    "excluded",
    metavar="LIBRARY",
    multiple=True,
    help="With --wheel, a shared library that is not to be bundled. May be repeated.",
)
@click.option("--abi3", is_flag=True, help="Build the FILEs for every Python from 3.11 on.")
def command(
    files: tuple[Path, ...],
    out: Path | None,
    name: str | None,
    wheel: bool,
    excluded: tuple[str, ...],
    abi3: bool,
) -> None:
    """Generate, then compile. Each FILE holds declarations or, if it is C++, kernels.

    Without FILE it builds the project around the current folder, and makes it importable.
    """
    if excluded and not wheel:
        raise click.UsageError("--exclude goes with --wheel.")
    if files:
        if wheel:
            raise click.UsageError("--wheel builds a project, and takes no FILE.")
        _build_files(files, output_folder(out, files), name, build.Options(abi3=abi3))
        return
    project = find_project()
    root = project.root
    if name or (out and not wheel):
        raise click.UsageError("A project's CMakeLists.txt decides its name and its place.")
    if abi3:
        raise click.UsageError('For a project, write `wheel.py-api = "cp311"` in pyproject.toml.')
    if wheel:
        with reporting() as report:
            click.echo(f"Wrote {build_wheel(root, out or root / 'dist', excluded, report)}")
        return
    for library, package in build.compile_project(project).items():
        outcome = install.update_editable(library, package, root) or install.link(library, package)
        click.echo(f"Built {package}\n{outcome}")


def _build_files(
    files: tuple[Path, ...], out: Path, name: str | None, options: build.Options
) -> None:
    from .. import generate

    sources = [file for file in files if file.suffix in CPP_SUFFIXES]
    declarations = [file for file in files if file.suffix not in CPP_SUFFIXES]
    if not declarations:
        raise Problem("only C++ files were given", "name the declaration files too")
    for source in sources:
        if not source.is_file():
            raise Problem(f"there is no file {source}", "check the path")
    api = checked_api(declarations, name)
    with reporting() as report:
        generate.write(api, out, list(generate.PARTS), report)
    build.compile_generated(api.library.name, out, sources, declarations, options)
    click.echo(f"Built {generate.folder_of('stubs', api, out)}")
    click.echo(f"Add {out} to PYTHONPATH to import it.")
