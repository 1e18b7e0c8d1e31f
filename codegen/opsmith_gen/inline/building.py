"""Builds what `load` did not find in its cache."""

import os
import re
import shutil
import warnings
from collections.abc import Callable, Sequence
from io import StringIO
from pathlib import Path

from .. import build, display, generate
from ..diagnostics import Report
from ..emit.render import cmake_string
from ..names import package_folder
from ..output import Folder, locked
from .errors import BuildError
from .request import Input, Request

# Its steps, and the whole command of one that failed.
_NINJAS_OWN = re.compile(r"^(\[\d+/\d+\] |ninja: build stopped|FAILED: .*\n).*\n", re.MULTILINE)


def build_into(
    folder: Path, request: Request, read: Callable[[], Request], *, verbose: bool
) -> Request:
    """Store the build in `folder`, unless a file has changed by then. Gives the request of now."""
    # Every build with these tools happens here, so that an edit compiles only what it changed.
    work = folder.with_name(f"work-{request.tools}")
    with locked(work):
        if folder.is_dir():
            return request
        name = _build(work, request, verbose=verbose)
        if (now := read()).key == request.key:
            _store(name, work, folder)
        return now


def _build(work: Path, request: Request, *, verbose: bool) -> str:
    report, log = Report(), StringIO()
    texts = {f"ops_{i}.yaml": each for i, each in enumerate(request.declarations, 1)}
    sources = {f"source_{i}{each.suffix}": each for i, each in enumerate(request.sources, 1)}
    with report.collecting():
        paths = _write(work / "given", texts | sources)
        api = generate.analyse(
            [paths[each] for each in texts], request.name, report, needs_name=False
        )
        if not report.failed:
            generate.write(api, work / "out", ["stubs", "bindings"], report)
            options = build.Options(
                False, request.include_dirs, request.compile_flags, request.link_flags
            )
            units = _units(work / "units", sources, paths)
            terminal = display.console(None if verbose else log)
            build.compile_generated(api.library.name, work / "out", units, (), options, terminal)
    if report.failed:
        display.show(report.diagnostics, display.console(log))
        raise BuildError(_NINJAS_OWN.sub("", log.getvalue()).strip())
    for each in report.diagnostics:
        warnings.warn(f"{each.location or 'load()'}: {each.message}", stacklevel=4)
    return api.library.name


def _write(folder: Path, inputs: dict[str, Input]) -> dict[str, Path]:
    """The path of each input. A text gets a file, so that messages can show its lines."""
    Folder(folder, {name: each.text for name, each in inputs.items() if not each.path}).update()
    return {name: each.path or folder / name for name, each in inputs.items()}


def _units(folder: Path, sources: dict[str, Input], paths: dict[str, Path]) -> Sequence[Path]:
    """A file that includes each source and names its digest, since Ninja goes by times alone."""
    units = {}
    for name, each in sources.items():
        cmake_string(paths[name])  # It refuses the paths that cannot stand in quotes.
        header = "" if each.path else '#include "kernels.h"\n'
        units[name] = os.fsencode(
            f'// {each.digest}\n{header}#include "{paths[name].as_posix()}"\n'
        )
    Folder(folder, units).update()
    return [folder / name for name in units]


def _store(name: str, work: Path, folder: Path) -> None:
    """The folder appears whole, or not at all."""
    staged, package = work / "staged", package_folder(name)
    shutil.rmtree(staged, ignore_errors=True)
    shutil.copytree(work / "out" / package, staged / package)
    (staged / ".name").write_bytes(name.encode())
    staged.rename(folder)
