import sys
from pathlib import Path

import click

from ..diagnostics import Problem
from . import checked_api, files_argument, name_option, reporting

_FAULTS = 1
_CANNOT_RUN = 2
_LONGEST_TIMEOUT = 24 * 60 * 60


@click.command("verify")
@files_argument
@name_option
@click.option(
    "--path",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder that holds the built package, such as the OUT of `opsmith build`.",
)
@click.option("--seed", default=0, show_default=True, help="Decides which calls are sampled.")
@click.option(
    "--timeout",
    type=click.IntRange(1, _LONGEST_TIMEOUT),
    metavar="SECONDS",
    default=10,
    show_default=True,
    help="How long a call or an example may take before it counts as hung.",
)
@click.option(
    "--acceptance-only",
    is_flag=True,
    help="For a library without kernels: NotImplementedError counts as accepted, and neither"
    " results nor examples are checked.",
)
@click.option(
    "--json",
    "json_file",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Also write the report, with every fault, to this file.",
)
def command(
    files: tuple[Path, ...],
    name: str | None,
    path: Path | None,
    seed: int,
    timeout: int,
    acceptance_only: bool,
    json_file: Path | None,
) -> None:
    """Hold a built library against its stubs and its examples.

    Makes calls from the declarations, right and nearly right. Runs each, and gives the same text
    to mypy, and to pyright where it is installed.

    Exits with 1 if it finds a fault, and with 2 if it cannot run.
    """
    # Imported here, so that `opsmith --help` stays quick.
    from ..verify import Options, progress, report, verify

    with reporting(_CANNOT_RUN):
        api = checked_api(files, name, status=_CANNOT_RUN)
        if json_file and not json_file.parent.is_dir():
            raise Problem(f"there is no folder {json_file.parent}", "check the path of `--json`")
        with progress.stages() as stages:
            result = verify(api, Options(path, seed, timeout, acceptance_only), stages)
        if json_file:
            json_file.write_text(report.as_json(result), encoding="utf-8")
    click.echo(report.as_text(result), nl=False)
    if result.findings:
        sys.exit(_FAULTS)
