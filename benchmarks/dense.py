"""The runtime's operators, beside NumPy's and torch's, on float32 matrices."""

import statistics
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

import opsmith

from .chart import draw_speedups
from .measure import Figure, seconds_in_new_processes, seconds_in_turns, seconds_per_call

# At a power of two, the peers' strided loops meet conflicts in the cache.
SHAPES = {
    "powers of two": [(size, size) for size in (128, 256, 512, 1024, 2048)],
    "other sizes": [(100, 100), (300, 300), (700, 700), (1900, 1900), (3000, 200), (150, 4500)],
}
_MEAN_TARGETS = {"powers of two": 1 / 1.4, "other sizes": 0.6}
_WORST = 1.05

# In terms of the library `m`. NumPy's spelling follows where it differs.
CASES = {
    "add": ("a + b",),
    "broadcast add": ("a + row",),
    "transposed add": ("a + c.T",),
    "exp": ("m.exp(a)",),
    "tanh": ("m.tanh(a)",),
    "sum": ("a.sum()",),
    "sum along 0": ("a.sum(0)",),
    "sum along 1": ("a.sum(1)",),
    "argmax": ("a.argmax()",),
    "transposed copy": ("a.T.contiguous()", "m.ascontiguousarray(a.T)"),
    "matmul": ("a @ d",),
}
_CHART = Path(__file__).parent.parent / "build" / "dense.svg"


class Times(NamedTuple):
    ours: float
    numpy: float
    torch: float


def time_case(name: str, shape: tuple[int, int]) -> Times:
    """Each library has its own copy of the same operands, in memory that it has allocated."""
    random = np.random.default_rng(0)
    shapes = {
        "a": shape,
        "b": shape,
        "c": shape[::-1],
        "d": (shape[1], min(shape)),
        "row": shape[1:],
    }
    arrays = {key: random.standard_normal(each, np.float32) for key, each in shapes.items()}
    turns: list[tuple[str, dict[str, object]]] = [
        (CASES[name][0], {"m": opsmith} | {k: opsmith.tensor(v) for k, v in arrays.items()}),
        (CASES[name][-1], {"m": np, **arrays}),
        (CASES[name][0], {"m": torch} | {k: torch.tensor(v) for k, v in arrays.items()}),
    ]
    results = [eval(statement, dict(names)) for statement, names in turns]
    ours, others = results[0].numpy(), [results[1], results[2].numpy()]
    for other in others:
        np.testing.assert_allclose(ours, other, rtol=1e-3, atol=1e-2)
    return Times(*seconds_in_turns(turns))


def run(scratch: Path) -> Iterator[Figure]:
    ratios = {}
    for group, shapes in SHAPES.items():
        for name, shape in product(CASES, shapes):
            times = time_case(name, shape)
            best, peer = min((times.numpy, "NumPy"), (times.torch, "torch"))
            ratios[name, shape] = times.ours / best
            work = f"{name}, {shape[0]} x {shape[1]}"
            yield Figure(work, "us", times.ours * 1e6, peer, best * 1e6, _WORST)
        mean = statistics.geometric_mean(ratios[case] for case in product(CASES, shapes))
        yield Figure(f"geometric mean, {group}", "", mean, "faster", 1, _MEAN_TARGETS[group])
    drawn = product(CASES, SHAPES["other sizes"])
    draw_speedups({case: 1 / ratios[case] for case in drawn}, _CHART)

    small = {"t": opsmith.ones(2, 3), "a": np.ones((2, 3), np.float32)}
    mine, theirs = seconds_per_call(["t + t", "a + a"], small)
    yield Figure("a + b, 2 x 3", "ns", mine * 1e9, "NumPy", theirs * 1e9, 0.6)

    mine, theirs = seconds_in_new_processes(sys.executable, ["import opsmith", "import numpy"])
    yield Figure("import opsmith", "ms", mine * 1e3, "numpy", theirs * 1e3, 0.3)
