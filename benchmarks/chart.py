"""The chart of the runtime's speed, for the manual."""

from collections.abc import Mapping
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

_SHADES = ("#bdd7e7", "#86b9da", "#4e9acb", "#2171b5", "#08306b", "#fd8d3c")


def draw_speedups(speedups: Mapping[tuple[str, tuple[int, int]], float], path: Path) -> None:
    """A group of bars for each case, which start at the faster peer's speed."""
    cases = list(dict.fromkeys(case for case, _ in speedups))
    sizes = list(dict.fromkeys(size for _, size in speedups))
    figure = Figure((7, 6), layout="constrained")
    axes = figure.add_subplot()
    for index, (size, shade) in enumerate(zip(sizes, _SHADES, strict=True)):
        places = [row + (index - (len(sizes) - 1) / 2) * 0.14 for row in range(len(cases))]
        lengths = [speedups[case, size] - 1 for case in cases]
        axes.barh(places, lengths, 0.14, left=1, color=shade, label=f"{size[0]} x {size[1]}")
    axes.set_xscale("log")
    axes.set_xticks([0.8, 1, 1.5, 2, 3, 5, 10], ["0.8", "1", "1.5", "2", "3", "5", "10"])
    axes.minorticks_off()
    axes.set_yticks(range(len(cases)), cases)
    axes.invert_yaxis()
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xlabel("Times as fast as the faster of NumPy and torch")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    path.parent.mkdir(exist_ok=True)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "opsmith"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
