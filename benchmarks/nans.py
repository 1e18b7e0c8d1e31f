"""`examples/nanstats`, beside Bottleneck."""

from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

import bottleneck  # type: ignore[import-untyped, unused-ignore]
import numpy as np

from .building import HERE, build_project, import_from
from .measure import Figure, seconds_in_turns, seconds_per_call


def run(scratch: Path) -> Iterator[Figure]:
    build_project(HERE.parent / "examples" / "nanstats", scratch)
    ours = import_from(scratch / "generated", "nanstats")
    random = np.random.default_rng(0)
    tiny, large = random.random(10), random.random((1000, 1000))
    tiny[3] = large[random.random(large.shape) < 0.1] = np.nan

    tiny_times, large_times = [], []
    for name in ours.__all__:
        names = {"ours": getattr(ours, name), "theirs": getattr(bottleneck, name)}
        moves = name.startswith("move_")
        calls = [f"{side}(a{', 3' * moves})" for side in names]
        tiny_times.append(seconds_per_call(calls, names | {"a": tiny}))
        for axis in (0, 1):
            calls = [f"{side}(a{', 50, 1' * moves}, axis={axis})" for side in names]
            results = [eval(call, names | {"a": large}) for call in calls]
            # Bottleneck ranks NaNs in no particular order.
            compared = ~np.isnan(large) if name == "rankdata" else ...
            np.testing.assert_allclose(*(each[compared] for each in results))
            mine, peer = seconds_in_turns([(call, names | {"a": large}) for call in calls])
            large_times.append((mine, peer))
            work = f"{name}, 1000 x 1000, along axis {axis}"
            yield Figure(work, "ms", mine * 1e3, "Bottleneck", peer * 1e3, 1.0)

    mine, peer = map(geometric_mean, zip(*large_times, strict=True))
    yield Figure("their geometric mean", "ms", mine * 1e3, "Bottleneck", peer * 1e3, 0.5)
    mine, peer = map(geometric_mean, zip(*tiny_times, strict=True))
    yield Figure("the same for 10 elements", "ns", mine * 1e9, "Bottleneck", peer * 1e9, 1.0)
