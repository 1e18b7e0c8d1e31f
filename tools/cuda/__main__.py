import argparse
import platform
import subprocess
import sys
import time
from pathlib import Path

from . import wheels
from .stages import STAGES, MissingToolError
from .workspace import Workspace, has_gpu


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tools.cuda")
    commands = parser.add_subparsers(dest="command", required=True)
    test = commands.add_parser("test", help="build and run the tests for a GPU, with no network")
    test.add_argument("stages", nargs="*", help=f"any of {', '.join(STAGES)}; by default all")
    test.add_argument("--architecture", default="native", help="as CMAKE_CUDA_ARCHITECTURES")
    test.add_argument("--rehearse", action="store_true", help="do all that needs no GPU")
    download = commands.add_parser("wheels", help="download what the GPU's machine may lack")
    download.add_argument("--python-version", default="{}.{}".format(*sys.version_info))
    download.add_argument("--machine", default=platform.machine())
    for command in (test, download):
        command.add_argument("--wheels", type=Path, required=True, help="the folder of wheels")
    return parser.parse_args()


def _test(names: list[str], workspace: Workspace) -> bool:
    """A stage that fails does not keep the next from running, since time on a GPU is scarce."""
    lines, has_passed = [], True
    for name in names or STAGES:
        print(f"==== {name}", flush=True)
        start, outcome = time.monotonic(), "rehearsed" if workspace.is_rehearsal else "passed"
        try:
            workspace.install_wheels()
            STAGES[name](workspace)
        except MissingToolError as error:
            # Only a stage that was asked for by name has to run.
            outcome, has_passed = f"NOT RUN: {error}", has_passed and not names
        except subprocess.CalledProcessError:
            outcome, has_passed = "FAILED", False
        lines.append(f"{name:10}{time.monotonic() - start:6.0f} s  {outcome}")
    print(*lines, sep="\n")
    return has_passed


def main() -> None:
    options = _parse()
    if options.command == "wheels":
        wheels.download(options.wheels, options.python_version, options.machine)
        return
    if unknown := [name for name in options.stages if name not in STAGES]:
        sys.exit(f"there is no stage {unknown[0]!r}; the stages are {', '.join(STAGES)}")
    if not options.rehearse and not has_gpu():
        sys.exit("CUDA's driver finds no GPU. `make test-cuda REHEARSE=1` does all but use one.")
    workspace = Workspace(options.wheels.resolve(), options.architecture, options.rehearse)
    sys.exit(not _test(options.stages, workspace))


main()
