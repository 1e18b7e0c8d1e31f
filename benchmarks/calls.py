"""The cost of a call itself, beside nanobind."""

from collections.abc import Iterator
from pathlib import Path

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
