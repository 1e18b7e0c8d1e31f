"""Finds the parameters that a gradient reaches in only one of two versions of a function."""

from collections.abc import Iterator

from ..model.library import Library
from ..signatures.api import Function
from ..signatures.features import is_differentiable
from .changes import Finding, phrase
from .refusals import outline


def gradient_findings(
    old: Function, new: Function, libraries: tuple[Library, Library]
) -> Iterator[Finding]:
    """Overloads are paired by their parameters, and else the function counts as a whole."""
    reached = list(map(_reached, (old, new), libraries))
    shared = reached[0].keys() & reached[1].keys()
    pairs = [(reached[0][key], reached[1][key]) for key in shared]
    pairs.append((set().union(*reached[0].values()), set().union(*reached[1].values())))
    kept = set.intersection(*({p.name for s in f.signatures for p in s.bound} for f in (old, new)))
    for name in sorted(kept):
        if any(name in before - after for before, after in pairs):
            yield Finding("stops", phrase("no gradient reaches {} any more", name))
        elif any(name in after - before for before, after in pairs):
            yield Finding("added", phrase("a gradient now reaches {}", name))


def _reached(function: Function, library: Library) -> dict[object, set[str]]:
    reached: dict[object, set[str]] = {}
    for each in function.signatures:
        names = each.operator.differentiable if is_differentiable(each, library) else ()
        reached[outline(each)] = {p.name for p in each.bound if p.argument.name in names}
    return reached
