import tempfile
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

import click

from .measure import Figure

_BENCHMARKS = (
    "generation",
    "calls",
    "compiling",
    "classes",
    "project",
    "loading",
    "kernels",
    "frameworks",
    "nans",
    "dense",
    "training",
    "sparse",
)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice([*_BENCHMARKS, "threads", "gpu"]))
def main(names: tuple[str, ...]) -> None:
    """Run the named benchmarks, or all but `threads` and `gpu`. The machine should be idle."""
    for name in names or _BENCHMARKS:
        # A child's peak memory starts from its parent's, so each benchmark has a fresh process.
        with ProcessPoolExecutor(1, get_context("fork")) as pool:
            for figure in pool.submit(_run, name).result():
                click.echo(_line(figure))


def _run(name: str) -> list[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        return list(import_module(f"benchmarks.{name}").run(Path(scratch)))


def _line(figure: Figure) -> str:
    line = f"{figure.work:56}{figure.ours:9.2f} {figure.unit:2}"
    if figure.theirs is None or figure.target is None:
        return line
    ratio = figure.ours / figure.theirs
    verdict = "met" if ratio <= figure.target else "MISSED"
    peer = f"{figure.peer:>10}{figure.theirs:9.2f}"
    return f"{line}{peer}   ratio {ratio:.2f}, target {figure.target:.2f}: {verdict}"


main()
