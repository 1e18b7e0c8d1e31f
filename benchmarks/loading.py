"""`opsmith_gen.load` of a library that is in the cache, beside an import of the same library."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from .building import HERE, OPSMITH
from .measure import Figure, cost_of, seconds_in_new_processes


def run(scratch: Path) -> Iterator[Figure]:
    os.environ["OPSMITH_CACHE_DIR"] = str(scratch / "cache")
    cost_of(*OPSMITH, "init", scratch / "starter")
    for name, root in [
        ("starter", scratch / "starter"),
        ("fastnorm", HERE.parent / "examples/fastnorm"),
    ]:
        kernels = sorted(map(str, root.glob("kernels/*.cpp")))
        load = f"opsmith_gen.load({str(root / 'ops.yaml')!r}, {kernels})"
        cost_of(sys.executable, "-c", f"import opsmith_gen; {load}")
        (package,) = scratch.glob(f"cache/*/{name}")
        setup = f"import sys, opsmith_gen; sys.path.insert(0, {str(package.parent)!r})"
        ours, plain = seconds_in_new_processes(sys.executable, [load, f"import {name}"], setup)
        yield Figure(f"load of {name}, when cached", "ms", ours * 1e3, "import", plain * 1e3, 2.0)
