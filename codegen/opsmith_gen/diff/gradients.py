"""Finds the parameters that a gradient reaches in only one of two versions of a function."""

from collections.abc import Iterator

from ..signatures.api import Function
from .changes import Finding, phrase
from .refusals import outline


def gradient_findings(old: Function, new: Function) -> Iterator[Finding]:
    """Overloads are paired by their parameters, and else the function counts as a whole."""
    reached = [_reached(function) for function in (old, new)]
    shared = reached[0].keys() & reached[1].keys()
    pairs = [(reached[0][key], reached[1][key]) for key in shared]
    pairs.append((set().union(*reached[0].values()), set().union(*reached[1].values())))
    kept = set.intersection(*({p.name for s in f.signatures for p in s.bound} for f in (old, new)))
    for name in sorted(kept):
        if any(name in before - after for before, after in pairs):
            yield Finding("stops", phrase("no gradient reaches {} any more", name))
        elif any(name in after - before for before, after in pairs):
            yield Finding("added", phrase("a gradient now reaches {}", name))


def _reached(function: Function) -> dict[object, set[str]]:
    return {
        outline(s): {p.name for p in s.bound if p.argument.name in s.operator.differentiable}
        for s in function.signatures
    }
