import sys

import click

from ..diagnostics import Report
from ..diff import compare, sides
from ..diff.report import FORMATS
from . import reporting, show

_BREAKS = 1
_UNREADABLE = 2


@click.command("diff")
@click.argument("old")
@click.argument("new", required=False)
@click.option(
    "--format",
    "format_",
    type=click.Choice(list(FORMATS)),
    default="text",
    show_default=True,
    help="Markdown serves as release notes.",
)
def command(old: str, new: str | None, format_: str) -> None:
    """List what callers would notice between two versions of the declarations.

    OLD and NEW are each a file, a folder, a git revision of the project, or REV:PATH for a file
    or folder at a revision. Without NEW, OLD is REV or REV:PATH, and is compared with the work
    tree.

    Exits with 1 if a change breaks callers, and with 2 if a side cannot be read.

    \b
        opsmith diff v1.0
        opsmith diff main:ops.yaml
        opsmith diff old.yaml new.yaml
    """
    old_report, new_report = Report(), Report()
    with reporting(_UNREADABLE):
        if new is None:
            before = sides.read_revision(old, old_report)
            after = sides.read_work_tree(old, new_report)
        else:
            before, after = sides.read_side(old, old_report), sides.read_side(new, new_report)
    found = [*old_report.diagnostics, *new_report.diagnostics]
    show([diagnostic for diagnostic in found if diagnostic.severity == "error"], _UNREADABLE)
    # An entry that can no longer be bound counts as removed, and only its diagnostic says why.
    known = {diagnostic.message for diagnostic in old_report.diagnostics}
    skipped = [d for d in new_report.diagnostics if d.severity == "skipped"]
    show([d for d in skipped if d.message not in known], _UNREADABLE)
    changes = compare(before, after)
    click.echo(FORMATS[format_](changes), nl=False)
    if any(change.is_break for change in changes):
        sys.exit(_BREAKS)
