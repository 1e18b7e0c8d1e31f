"""Ways to time things, and the figure that a benchmark reports."""

import os
import subprocess
import tempfile
import time
import timeit
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

_ROUNDS = 40
_SECONDS_PER_SAMPLE = 0.02


class Figure(NamedTuple):
    """`target` is the greatest ratio of `ours` to `theirs` that counts as met."""

    work: str
    unit: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    target: float | None = None


class Cost(NamedTuple):
    """`cpu` counts the process and all that it waited for."""

    wall: float
    cpu: float
    megabytes: float


def seconds_per_call(statements: Sequence[str], names: Mapping[str, object]) -> list[float]:
    """The best time of each statement. They take turns, so that noise falls on all alike."""
    timers = [timeit.Timer(statement, globals=dict(names)) for statement in statements]
    counts = []
    for timer in timers:
        count, seconds = timer.autorange()
        counts.append(max(1, round(count * _SECONDS_PER_SAMPLE / seconds)))
    rounds = [
        [timer.timeit(count) / count for timer, count in zip(timers, counts, strict=True)]
        for _ in range(_ROUNDS)
    ]
    return [min(samples) for samples in zip(*rounds, strict=True)]


def cost_of(*command: str | Path, cwd: Path | None = None) -> Cost:
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=cwd, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            raise RuntimeError(f"{command} failed:\n{log.read()}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)
