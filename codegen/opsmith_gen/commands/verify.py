import sys
from functools import partial
from pathlib import Path

import click

from ..diagnostics import Problem
from . import checked_api, files_argument, module_name, name_option, reporting

_FAULTS = 1
_CANNOT_RUN = 2
_LONGEST_TIMEOUT = 24 * 60 * 60
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("verify")
@files_argument
@name_option
@click.option(
    "--path",
    type=_FOLDER,
    help="The folder that holds the built package, such as the OUT of `opsmith build`.",
)
@click.option("--module", metavar="NAME", help="Verify any extension module, by its stubs.")
@click.option("--stubs", type=_FOLDER, help="With --module: the folder that holds its stubs.")
@click.option("--samples", type=_FILE, help="With --module: a YAML file of values to try.")
@click.option(
    "--include", multiple=True, metavar="PATTERN", help="With --module: only these names."
)
@click.option(
    "--exclude", multiple=True, metavar="PATTERN", help="With --module: never call these."
)
@click.option(
    "--memory",
    type=click.IntRange(1, 1 << 30),
    metavar="MIB",
    help="With --module: how much its calls may allocate.  [default: 1024]",
)
@click.option("--baseline", type=_FILE, help="An earlier JSON report, whose faults do not count.")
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
    "--gradients", is_flag=True, help="Also hold each of `derivatives` against finite differences."
)
@click.option(
    "--checker",
    "checkers",
    type=click.Choice(["mypy", "pyright", "ty", "pyrefly"]),
    multiple=True,
    help="Ask only this checker. It can be given several times.",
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
    module: str | None,
    stubs: Path | None,
    samples: Path | None,
    include: tuple[str, ...],
    exclude: tuple[str, ...],
    memory: int | None,
    baseline: Path | None,
    seed: int,
    timeout: int,
    acceptance_only: bool,
    gradients: bool,
    checkers: tuple[str, ...],
    json_file: Path | None,
) -> None:
    """Hold a built library against its stubs, its pages and its examples.

    Makes calls from the declarations, right and nearly right. Runs each, and gives the same text
    to mypy, and to pyright, ty and pyrefly where they are installed.

    With --module it needs no declarations, and calls every function of that module.

    Exits with 1 if it finds a fault, and with 2 if it cannot run.
    """
    # Imported here, so that `opsmith --help` stays quick.
    from ..verify import baseline as earlier
    from ..verify import outside, progress, report, verify
    from ..verify.findings import Options

    if module and (files or name or acceptance_only or gradients):
        raise click.UsageError("--module takes no FILE, --name, --acceptance-only or --gradients.")
    if not module and (stubs or samples or include or exclude or memory):
        raise click.UsageError(
            "--stubs, --samples, --include, --exclude and --memory need --module."
        )
    options = Options(path, seed, timeout, acceptance_only, gradients, checkers)
    with reporting(_CANNOT_RUN):
        if json_file and not json_file.parent.is_dir():
            raise Problem(f"there is no folder {json_file.parent}", "check the path of `--json`")
        known = earlier.read(baseline) if baseline else set()
        if module:
            limit = memory << 20 if memory else outside.MEMORY
            target = outside.Target(module_name(module), stubs, samples, include, exclude, limit)
            run = partial(outside.verify, target)
        else:
            run = partial(verify, checked_api(files, name, status=_CANNOT_RUN))
        with progress.stages() as stages:
            result = run(options, stages)
        result.findings = earlier.grouped(result.findings, known)
        result.limits = earlier.grouped(result.limits, ())
        if json_file:
            json_file.write_text(report.as_json(result), encoding="utf-8")
    click.echo(report.as_text(result), nl=False)
    if not all(finding.is_known for finding in result.findings):
        sys.exit(_FAULTS)
