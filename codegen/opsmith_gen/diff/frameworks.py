"""What changes in a function's formula, under torch's autocast, and with JAX or Dask."""

from collections.abc import Iterator

from ..model.batches import maps_batches
from ..model.library import Library
from ..signatures.api import Function
from ..signatures.deferral import obstacle
from ..typetable.kinds import DASK, TORCH
from .changes import Finding, phrase
from .refusals import outline


def framework_findings(
    old: Function, new: Function, libraries: tuple[Library, Library]
) -> Iterator[Finding]:
    """Only for overloads that have kept their parameters, or are the only one."""
    kinds = [kind for kind in libraries[0].kinds if kind in libraries[1].kinds]
    pairs = [(a, b) for a in old.signatures for b in new.signatures if outline(a) == outline(b)]
    if len(old.signatures) == len(new.signatures) == 1:
        pairs = [(old.signatures[0], new.signatures[0])]
    for before, after in pairs:
        formulas = [
            each.operator.formula and each.operator.formula.source for each in (before, after)
        ]
        if formulas[0] != formulas[1]:
            yield Finding("unsure", phrase("is computed by another formula"))
    for before, after in () if old.is_of_tensor else pairs:
        casts = before.operator.autocast or "none", after.operator.autocast or "none"
        if TORCH in kinds and casts[0] != casts[1]:
            yield Finding("differs", phrase("its autocast is {} instead of {}", *casts[::-1]))
        takes_arrays = any(p.type.row.is_array for p in before.parameters)
        for kind in (each for each in kinds if each.is_deferred and takes_arrays):
            if obstacle(after) and not obstacle(before):
                yield Finding("stops", phrase("no longer takes {}", kind.short_name))
            elif obstacle(before) and not obstacle(after):
                yield Finding("added", phrase("now takes {}", kind.short_name))
        if DASK in kinds and maps_batches(before.operator) and not maps_batches(after.operator):
            yield Finding("stops", phrase("needs Dask's arrays in one chunk"))
