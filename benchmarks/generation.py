"""Generating from PyTorch's own file, beside PyTorch's generator."""

import sys
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from .building import OPSMITH
from .measure import Figure, cost_of

_RUNS = 3


def run(scratch: Path) -> Iterator[Figure]:
    aten = Path(str(files("torchgen"))) / "packaged" / "ATen"
    declarations = aten / "native" / "native_functions.yaml"
    ours, theirs = [], []
    for index in range(_RUNS):
        out = scratch / f"ours{index}"
        ours.append(cost_of(*OPSMITH, "generate", declarations, "--name", "aten", "-o", out))
        options = ["-s", str(aten), "-d", f"theirs{index}"]
        theirs.append(cost_of(sys.executable, "-m", "torchgen.gen", *options, cwd=scratch))
    work = "generating all three outputs from PyTorch's file, cold"
    yield Figure(work, "s", min(ours).wall, "torchgen", min(theirs).wall, 0.12)
    yield Figure("its peak memory", "MB", max(c.megabytes for c in ours), "the limit", 200, 1.0)
