"""The stages, the most telling first. Each runs the `*_cases.py` of its folders in tests/cuda."""

import subprocess
import sys
from collections.abc import Callable

from .wheels import ROOT
from .workspace import Workspace

_PYTEST = (sys.executable, "-m", "pytest", "-rfEs", "-p", "no:cacheprovider")


class MissingToolError(Exception):
    """The machine lacks something that only this stage needs."""


def _cases(folder: str) -> list[str]:
    files = sorted((ROOT / "tests/cuda" / folder).glob("*_cases.py"))
    return [str(file.relative_to(ROOT)) for file in files]


def _on_torch() -> list[str]:
    # The suite's conftest.py imports the runtime.
    return [*_PYTEST, "--noconftest", *_cases("on_torch")]


def _on_runtime(workspace: Workspace) -> list[str]:
    # These cases name the device, so a rehearsal can only load them.
    only_loading = ["--collect-only", "-qq"] if workspace.is_rehearsal else []
    return [*_PYTEST, *only_loading, *_cases("on_runtime")]


def _torch_can_run(workspace: Workspace) -> bool:
    program = "import torch; exit(not torch.cuda.is_available())"
    return workspace.is_rehearsal or not subprocess.run([sys.executable, "-c", program]).returncode


def _run_all(workspace: Workspace, commands: list[list[str]], **variables: str) -> None:
    """Run every command, and then raise the first failure."""
    failures = []
    for command in commands:
        try:
            workspace.run(*command, **variables)
        except subprocess.CalledProcessError as failure:
            failures.append(failure)
    if failures:
        raise failures[0]


def fastnorm(workspace: Workspace) -> None:
    if not _torch_can_run(workspace):
        raise MissingToolError("this torch cannot use the GPU")
    workspace.build_fastnorm()
    workspace.run(*_on_torch())


def runtime(workspace: Workspace) -> None:
    workspace.build_runtime()
    workspace.build_fastnorm()
    dense_suite = [*_PYTEST, "-p", "hypothesispytest", "-m", "hypothesis", "tests/runtime"]
    _run_all(workspace, [_on_runtime(workspace), dense_suite])


def sanitizer(workspace: Workspace) -> None:
    program = workspace.find("compute-sanitizer")
    if not program:
        raise MissingToolError("there is no compute-sanitizer on the PATH or beside nvcc")
    workspace.build_runtime()
    workspace.build_fastnorm()
    # Some cases provoke errors of the API, and torch's own kernels would take most of the time.
    common = [program, "--error-exitcode=1", "--report-api-errors=no"]
    common += ["--kernel-name", "kns=opsmith", "--kernel-name", "kns=fastnorm"]
    common += ["--require-cuda-init=no"] if workspace.is_rehearsal else []
    memcheck = [*common, "--tool=memcheck", "--track-stream-ordered-races=all"]
    racecheck = [*common, "--tool=racecheck"]
    # racecheck is slow, and watches only shared memory, which the reductions use.
    commands = [
        [*memcheck, *_on_runtime(workspace)],
        [*racecheck, *_on_runtime(workspace), "-k", "reductions"],
    ]
    if _torch_can_run(workspace):
        # Capturing a graph needs torch's cache of memory, which would hide an overrun.
        commands += [[*tool, *_on_torch(), "-k", "not graph"] for tool in (memcheck, racecheck)]
    _run_all(workspace, commands, PYTORCH_NO_CUDA_MEMORY_CACHING="1")


def benchmark(workspace: Workspace) -> None:
    workspace.build_runtime()
    if workspace.is_rehearsal:
        workspace.run(sys.executable, "-c", "import benchmarks.gpu")
    else:
        workspace.run(sys.executable, "-m", "benchmarks", "gpu")


STAGES: dict[str, Callable[[Workspace], None]] = {
    stage.__name__: stage for stage in (fastnorm, runtime, sanitizer, benchmark)
}
