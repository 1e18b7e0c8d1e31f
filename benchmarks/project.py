"""The project that `opsmith init` writes, beside the same library made with nanobind."""

import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import numpy as np
import torch

from .building import HERE, OPSMITH, build_ours, build_peer, import_from
from .measure import Figure, cost_of, seconds_per_call

_RUNS = 3


def run(scratch: Path) -> Iterator[Figure]:
    # `opsmith build` adds the project to its environment, so it gets one of its own.
    cost_of(sys.executable, "-m", "venv", "--without-pip", scratch / "venv")
    (site,) = scratch.glob("venv/lib/*/site-packages")
    outer = [path for path in sys.path if path.endswith("site-packages")]
    (site / "outer.pth").write_text(
        "".join(f"import site; site.addsitedir({p!r})\n" for p in outer)
    )
    build = (scratch / "venv" / "bin" / "python", *OPSMITH[1:], "build")

    source = HERE / "peers" / "starter_nanobind.cpp"
    firsts, peers = [], []
    for index in range(_RUNS):
        root, peer = scratch / f"ours{index}" / "starter", scratch / f"peer{index}"
        cost_of(*OPSMITH, "init", root)
        firsts.append(cost_of(*build, cwd=root).wall)
        peers.append(build_peer("nanobind", "starter_peer", peer, source).wall)
    work = "first build of the init project"
    yield Figure(work, "s", median(firsts), "nanobind", median(peers), 0.5)
    for what, file, old, new in [
        ("a doc", "ops.yaml", "The array to read.", "What to read."),
        ("a kernel", "kernels/leaky_relu.cpp", "value < 0", "value <= 0"),
    ]:
        before, found, after = (root / file).read_text().partition(old)
        assert found
        (root / file).write_text(before + new + after)
        yield Figure(f"rebuild after a change to {what}", "s", cost_of(*build, cwd=root).wall)

    kernel = scratch / "full.cpp"
    kernel.write_text((root / "kernels/leaky_relu.cpp").read_text().replace("starter", "full"))
    build_ours(scratch / "out", root / "ops.yaml", kernel, "--name=full")
    full = import_from(scratch / "out", "full").leaky_relu
    theirs = import_from(peer, "starter_peer")
    ours = import_from(root / "src", "starter").leaky_relu
    for kind, x, function, target, for_abi3 in [
        ("NumPy array", np.ones(4, np.float32), theirs.for_numpy, 0.45, 0.5),
        ("torch tensor", torch.ones(4), theirs.for_torch, 0.35, 0.35),
    ]:
        names = {"ours": ours, "full": full, "theirs": function, "x": x}
        seconds = seconds_per_call(["ours(x)", "full(x)", "theirs(x)"], names)
        abi3, plain, other = (each * 1e9 for each in seconds)
        yield Figure(
            f"tiny {kind} in, new one out, full API", "ns", plain, "nanobind", other, target
        )
        yield Figure("the same for abi3", "ns", abi3, "nanobind", other, for_abi3)
        yield Figure("the same for abi3", "ns", abi3, "full API", plain, 1.1)
