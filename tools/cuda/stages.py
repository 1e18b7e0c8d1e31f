"""The stages, the most telling first. Each runs the `*_cases.py` of its folders in tests/cuda."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from .wheels import ROOT
from .workspace import Workspace

_PYTEST = (sys.executable, "-m", "pytest", "-rfEs", "-p", "no:cacheprovider")


class MissingToolError(Exception):
    """The machine lacks something that only this stage needs."""


def _cases(folder: str) -> list[str]:
    files = sorted((ROOT / "tests/cuda" / folder).glob("*_cases.py"))
    return [str(file.relative_to(ROOT)) for file in files]


def _on_torch() -> list[str]:
    # These cases use none of the suite's fixtures.
    return [*_PYTEST, "--noconftest", *_cases("on_torch")]


def _on_runtime(workspace: Workspace) -> list[str]:
    # These cases name the device, so a rehearsal can only load them.
    only_loading = ["--collect-only", "-qq"] if workspace.is_rehearsal else []
    return [*_PYTEST, *only_loading, *_cases("on_runtime")]


def _torch_can_run(workspace: Workspace) -> bool:
    program = "import torch; exit(not torch.cuda.is_available())"
    return workspace.is_rehearsal or not subprocess.run([sys.executable, "-c", program]).returncode


def _run_all(steps: Iterable[Callable[[], None]]) -> None:
    """Run every step, and then raise the first failure."""
    failures = []
    for step in steps:
        try:
            step()
        except subprocess.CalledProcessError as failure:
            failures.append(failure)
    if failures:
        raise failures[0]


def _sanitize(workspace: Workspace, tool: list[str], tests: list[str]) -> None:
    if workspace.is_rehearsal:
        # The tool needs a GPU, so the tests run without it.
        workspace.run(*tool, "--version")
        tool = []
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.xml")
        # torch's cache of memory would hide an overrun.
        workspace.run(*tool, *tests, f"--junitxml={report}", PYTORCH_NO_CUDA_MEMORY_CACHING="1")
        # The tool can end with the status 0 though its program has crashed.
        if not report.exists() or re.search("<(failure|error) ", report.read_text("utf-8")):
            raise subprocess.CalledProcessError(1, tests)


def fastnorm(workspace: Workspace) -> None:
    if not _torch_can_run(workspace):
        raise MissingToolError("this torch cannot use the GPU")
    workspace.build_example("fastnorm")
    workspace.run(*_on_torch())


def segments(workspace: Workspace) -> None:
    if not _torch_can_run(workspace):
        raise MissingToolError("this torch cannot use the GPU")
    workspace.build_example("segments")
    workspace.run(*_PYTEST, "examples/segments/tests")


def runtime(workspace: Workspace) -> None:
    workspace.build_runtime()
    workspace.build_example("fastnorm")
    dense_suite = [*_PYTEST, "-p", "hypothesispytest", "-m", "hypothesis", "tests/runtime"]
    _run_all(partial(workspace.run, *tests) for tests in (_on_runtime(workspace), dense_suite))


def sanitizer(workspace: Workspace) -> None:
    program = workspace.find("compute-sanitizer")
    if not program:
        raise MissingToolError("there is no compute-sanitizer on the PATH or beside nvcc")
    workspace.build_runtime()
    workspace.build_example("fastnorm")
    # Some cases provoke errors of the API, and torch's own kernels would take most of the time.
    common = [program, "--error-exitcode=1", "--report-api-errors=no"]
    common += ["--kernel-name", "kns=opsmith", "--kernel-name", "kns=fastnorm"]
    memcheck = [*common, "--tool=memcheck", "--track-stream-ordered-races=all"]
    racecheck = [*common, "--tool=racecheck"]
    # racecheck is slow, and watches only shared memory, which the reductions use.
    runs = [
        (memcheck, _on_runtime(workspace)),
        (racecheck, [*_on_runtime(workspace), "-k", "reductions"]),
    ]
    if _torch_can_run(workspace):
        # Capturing a graph needs torch's cache of memory.
        runs += [(tool, [*_on_torch(), "-k", "not graph"]) for tool in (memcheck, racecheck)]
    _run_all(partial(_sanitize, workspace, *run) for run in runs)


def benchmark(workspace: Workspace) -> None:
    workspace.build_runtime()
    if workspace.is_rehearsal:
        workspace.run(sys.executable, "-c", "import benchmarks.gpu")
    else:
        workspace.run(sys.executable, "-m", "benchmarks", "gpu")


STAGES: dict[str, Callable[[Workspace], None]] = {
    stage.__name__: stage for stage in (fastnorm, segments, runtime, sanitizer, benchmark)
}
