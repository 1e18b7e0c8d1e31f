"""Declared classes, beside the same ones bound with nanobind."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median

from .building import build_ours, build_peer, expand, import_from
from .measure import Cost, Figure, seconds_per_call

_CLASSES = [f"Counter{index}" for index in range(30)]
_RUNS = 3


def run(scratch: Path) -> Iterator[Figure]:
    declarations = expand("classes.yaml.j2", scratch / "classes.yaml", classes=_CLASSES)
    kernels = expand("classes.cpp.j2", scratch / "kernels.cpp", classes=_CLASSES, tool="")
    source = expand("classes.cpp.j2", scratch / "peer.cpp", classes=_CLASSES, tool="nanobind")
    builds = [
        (
            build_ours(scratch / f"ours{index}", declarations, kernels),
            build_peer("nanobind", "classes_peer", scratch / f"peer{index}", source),
        )
        for index in range(_RUNS)
    ]
    mine, peer = (Cost(*map(median, zip(*side, strict=True))) for side in zip(*builds, strict=True))
    work = f"compiling {len(_CLASSES)} classes of 10 members"
    yield Figure(f"{work}, elapsed", "s", mine.wall, "nanobind", peer.wall, 0.5)
    yield Figure(f"{work}, processor time", "s", mine.cpu, "nanobind", peer.cpu, 0.5)

    ours = import_from(scratch / "ours0", "classes").Counter0
    theirs = import_from(scratch / "peer0", "classes_peer").Counter0
    names = {"ours": ours(), "theirs": theirs(), "Ours": ours, "Theirs": theirs}
    for work, statement, sides, target in [
        ("an empty method", "{}.nothing()", ("ours", "theirs"), 1.0),
        ("reading a property", "{}.count", ("ours", "theirs"), 1.0),
        ("a method with a keyword", "{}.advance(step=0)", ("ours", "theirs"), 0.7),
        ("constructing and freeing an object", "{}(1)", ("Ours", "Theirs"), 1.0),
    ]:
        seconds = seconds_per_call([statement.format(side) for side in sides], names)
        yield Figure(work, "ns", seconds[0] * 1e9, "nanobind", seconds[1] * 1e9, target)
