"""Large elementwise operators on a GPU, against the card's memory bandwidth and torch."""

import ctypes
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch

import opsmith

from .measure import Figure

_COUNT = 1 << 28
_CALLS = 20
# Each statement, and how many tensors it reads and writes.
_CASES = {"a + b": 3, "a * 2": 2, "a.exp()": 2, "a.tanh()": 2, "a.view(-1, 4096) + b[:4096]": 2}
# CUdevice_attribute, in the driver's API.
_MEMORY_CLOCK_KILOHERTZ, _MEMORY_BUS_BITS = 36, 37


def _peak_bytes_per_second() -> float:
    driver, answer = ctypes.CDLL("libcuda.so.1"), ctypes.c_int()
    found = []
    for attribute in (_MEMORY_CLOCK_KILOHERTZ, _MEMORY_BUS_BITS):
        if driver.cuDeviceGetAttribute(ctypes.byref(answer), attribute, 0):
            raise RuntimeError("the driver does not tell the memory's speed")
        found.append(answer.value)
    return 2 * found[0] * 1e3 * found[1] / 8


def _seconds(statement: str, module: Any) -> float:
    names = {name: module.rand(_COUNT, device="cuda") for name in "ab"}
    code, times = compile(statement, "<case>", "eval"), []
    for _ in range(5):
        module.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(_CALLS):
            eval(code, names)
        module.cuda.synchronize()
        times.append((time.perf_counter() - start) / _CALLS)
    return min(times)


def run(scratch: Path) -> Iterator[Figure]:
    for statement, tensors in _CASES.items():
        ours = _seconds(statement, opsmith)
        least = tensors * _COUNT * 4 / _peak_bytes_per_second()
        yield Figure(statement, "ms", ours * 1e3, "bandwidth", least * 1e3, 1 / 0.85)
        if torch.cuda.is_available():
            yield Figure(statement, "ms", ours * 1e3, "torch", _seconds(statement, torch) * 1e3, 1)
