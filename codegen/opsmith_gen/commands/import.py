from collections import Counter
from pathlib import Path

import click

from ..diagnostics import Problem
from ..text import counted, printable
from . import module_name, name_option

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_REASONS_SHOWN = 5


@click.command("import")
@click.argument("module", required=False)
@click.option(
    "--torch", "namespace", metavar="NAMESPACE", help="Draft the operators of torch.ops.NAMESPACE."
)
@click.option("--path", type=_FOLDER, help="The folder that holds MODULE, if it is not installed.")
@click.option("--stubs", type=_FOLDER, help="The folder that holds its stubs.")
@name_option
@click.option(
    "-o",
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="ops.yaml",
    show_default=True,
    help="The file to write. It must not exist.",
)
def command(
    module: str | None,
    namespace: str | None,
    path: Path | None,
    stubs: Path | None,
    name: str | None,
    out: Path,
) -> None:
    """Draft declarations for an extension module that exists.

    Reads the stubs of MODULE, or else the signatures in its docstrings. With --torch, MODULE is
    what registers the operators.
    """
    from .. import drafting

    if not (module or namespace):
        raise click.UsageError("Name a MODULE, or give --torch NAMESPACE.")
    if out.exists():
        raise Problem(f"{out} exists already", "choose another file with `-o`: nothing was written")
    draft = drafting.draft(module_name(module) if module else "", namespace or "", path, stubs)
    draft.settings["library"] = name or draft.settings["library"]
    text = draft.settle()
    with out.open("x", encoding="utf-8", newline="\n") as file:
        file.write(text)
    drafted = sum(item.section == "ops" for item in draft.items)
    click.echo(f"Wrote {out}, with {drafted:,} of {counted(draft.signatures, 'signature')}.")
    if draft.left_out:
        click.echo("Its last lines list what was left out. The commonest reasons:")
        for reason, count in Counter(why for _, why in draft.left_out).most_common(_REASONS_SHOWN):
            click.echo(f"  {count:,}: {printable(reason)}")
    click.echo(f"`opsmith check {out}` lists what only you can fill in.")
