import gc
import sys
from pathlib import Path

import click

from .. import generate
from ..text import counted
from . import checked_api, files_argument, name_option, out_option, output_folder, reporting

_STALE_FILES_SHOWN = 20


@click.command("generate")
@files_argument
@out_option("Within a project the default is build/generated.")
@name_option
@click.option(
    "--only",
    type=click.Choice(list(generate.PARTS)),
    multiple=True,
    help="Write just this part. May be repeated.",
)
@click.option("--check", is_flag=True, help="Write nothing, and exit with 1 if OUT is stale.")
def command(
    files: tuple[Path, ...], out: Path | None, name: str | None, only: tuple[str, ...], check: bool
) -> None:
    """Write the package and its stubs to OUT/NAME, C++ to OUT/csrc and reST to OUT/docs."""
    out = output_folder(out, files, "build/generated")
    # All that a run allocates lives until its end, so collections would only cost time.
    gc.disable()
    click.get_current_context().call_on_close(gc.enable)
    api = checked_api(files, name)
    parts = [part for part in generate.PARTS if part in only or not only]
    if check:
        stale = generate.stale_files(api, out, parts)
        for path in stale[:_STALE_FILES_SHOWN]:
            click.echo(f"stale: {path}")
        click.echo(f"{out} has {counted(len(stale), 'stale file')}")
        sys.exit(bool(stale))
    with reporting() as report:
        changed = generate.write(api, out, parts, report)
    for part in parts:
        click.echo(f"{part + ':':10}{generate.folder_of(part, api, out)}")
    click.echo(f"{counted(len(changed), 'file')} changed")
