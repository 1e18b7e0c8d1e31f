"""The cost of a call itself, beside nanobind."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import opsmith

from .building import HERE, build_ours, build_peer, import_from
from .measure import Figure, seconds_per_call


def run(scratch: Path) -> Iterator[Figure]:
    peers = HERE / "peers"
    build_ours(scratch, peers / "calls.yaml", peers / "calls_kernels.cpp")
    build_peer("nanobind", "calls_peer", scratch / "peer", peers / "calls_nanobind.cpp")
    ours, theirs = import_from(scratch, "calls"), import_from(scratch / "peer", "calls_peer")
    names = {
        "t": opsmith.zeros(2, 3),
        "x": ours.Tensor([1.0]),
        "add": ours.add,
        "y": theirs.Tensor([2, 3]),
        "peer_add": theirs.add,
    }
    for work, statements, target in [
        ("t.size(0)", ["t.size(0)", "y.size(0)"], 1.0),
        (
            "add(x, x, alpha=2.0), with an empty kernel",
            ["add(x, x, alpha=2.0)", "peer_add(y, y, alpha=2.0)"],
            0.7,
        ),
    ]:
        mine, peer = seconds_per_call(statements, names)
        yield Figure(work, "ns", mine * 1e9, "nanobind", peer * 1e9, target)

    build_ours(scratch, peers / "shaped.yaml", peers / "shaped_kernels.cpp", "--abi3")
    names = vars(import_from(scratch, "shaped")) | {"x": np.ones(4, np.float32)}
    mine, peer = seconds_per_call(["checked(x, x)", "plain(x, x)"], names)
    yield Figure("a tiny call with `shapes`", "ns", mine * 1e9, "without", peer * 1e9, 1.1)
