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
_TURNS = 6
_SAMPLES_PER_TURN = 3
_SECONDS_PER_TURN = 0.03
_SLOW_SECONDS = 0.5  # A statement that takes longer has three samples in all.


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
        timer.timeit(1)  # A first call may import something, and would set the size of a sample.
        count, seconds = timer.autorange()
        counts.append(max(1, round(count * _SECONDS_PER_SAMPLE / seconds)))
    rounds = [
        [timer.timeit(count) / count for timer, count in zip(timers, counts, strict=True)]
        for _ in range(_ROUNDS)
    ]
    return [min(samples) for samples in zip(*rounds, strict=True)]


def seconds_in_turns(turns: Sequence[tuple[str, Mapping[str, object]]]) -> list[float]:
    """Like `seconds_per_call`, for libraries with pools of threads, each with its own names.

    A pool spins for a while after its work, so each turn first waits for the process to be idle.
    """
    timers = [timeit.Timer(statement, globals=dict(names)) for statement, names in turns]
    best = [timer.timeit(1) for timer in timers]
    for turn in range(_TURNS):
        for index, timer in enumerate(timers):
            is_slow = best[index] > _SLOW_SECONDS
            _wait_until_idle()
            for _ in range(turn % 3 == 0 if is_slow else _SAMPLES_PER_TURN):
                count = max(1, round(_SECONDS_PER_TURN / _SAMPLES_PER_TURN / best[index]))
                best[index] = min(best[index], timer.timeit(count) / count)
    return best


def _wait_until_idle() -> None:
    for _ in range(200):
        before = time.process_time()
        time.sleep(0.005)
        if time.process_time() - before < 0.001:
            return


def seconds_in_new_processes(
    python: str, statements: Sequence[str], setup: str = "pass"
) -> list[float]:
    """The best time of each statement, in fresh processes that take turns.

    Each has its bytecode cached, as after an install, whatever the environment says.
    """
    start, stop = "import time; t = time.perf_counter()", "print(time.perf_counter() - t)"
    with tempfile.TemporaryDirectory() as cache:
        env = os.environ | {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        commands = [[python, "-c", f"{setup}; {start}; {each}; {stop}"] for each in statements]
        rounds = [
            [float(subprocess.check_output(command, env=env)) for command in commands]
            for _ in range(_ROUNDS // 2)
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
