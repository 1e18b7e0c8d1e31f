from pathlib import Path

import click

from ..diagnostics import Problem
from ..project import find_project
from . import checked_api, files_argument, name_option, out_option, output_folder


@click.command("docs")
@files_argument
@out_option("Within a project the default is build/html.")
@name_option
def command(files: tuple[Path, ...], out: Path | None, name: str | None) -> None:
    """Build an HTML site from the declarations, with no compiler and no network.

    Without FILE, a project that has docs/conf.py gets that Sphinx project built, with warnings
    as errors.
    """
    # Imported here, so that `opsmith --help` does not wait for Sphinx.
    from .. import website

    out = output_folder(out, files, "build/html")
    conf = None if files else find_project().root / "docs" / "conf.py"
    if conf and conf.is_file():
        if name is not None:
            hint = "set `opsmith_libraries` there, or name the declaration files"
            raise Problem(f"`--name` does not apply to the site of {conf}", hint)
        checked_api(files, None, needs_name=False)
        website.build_project(conf.parent, out)
    else:
        website.build_library(checked_api(files, name), out)
    click.echo(f"site: {out / 'index.html'}")
