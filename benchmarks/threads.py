"""Tiny calls from two threads, under a Python that has no GIL."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from .building import HERE, OPSMITH
from .measure import Figure, cost_of

# `make test-platforms` leaves this environment, which has the generator.
_PYTHON = HERE.parent / "build/platforms/author-3.14t/bin/python"

_PROGRAM = """
import sys, threading, time
import numpy as np
import starter

def work(barrier):
    x, function = np.ones(4, np.float32), starter.leaky_relu
    barrier.wait()
    for _ in range(500_000):
        function(x)

def seconds_per_call(count):
    barrier = threading.Barrier(count + 1)
    threads = [threading.Thread(target=work, args=(barrier,)) for _ in range(count)]
    for thread in threads:
        thread.start()
    start = time.perf_counter()
    barrier.wait()
    for thread in threads:
        thread.join()
    return (time.perf_counter() - start) / count / 500_000

assert not sys._is_gil_enabled()
print(*map(min, zip(*[(seconds_per_call(1), seconds_per_call(2)) for _ in range(20)])))
"""


def run(scratch: Path) -> Iterator[Figure]:
    python, root = os.environ.get("FREE_THREADED_PYTHON", _PYTHON), scratch / "starter"
    if not Path(python).exists():
        raise RuntimeError("run `make test-platforms`, or set FREE_THREADED_PYTHON")
    cost_of(*OPSMITH, "init", root)
    files = root / "ops.yaml", root / "kernels/leaky_relu.cpp"
    cost_of(python, *OPSMITH[1:], "build", *files, "-o", scratch / "out")
    one, two = map(
        float, subprocess.check_output([python, "-c", _PROGRAM], cwd=scratch / "out").split()
    )
    yield Figure(
        "a tiny call, with two threads calling", "ns", two * 1e9, "one thread", one * 1e9, 1 / 1.7
    )
