"""Orders overloads, narrow before wide, by the sets of calls that they take."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from .. import typetable
from ..model.schema import Type
from .api import Parameter, Signature


class _Values(NamedTuple):
    """A set of Python values: some atoms, and containers of other values."""

    atoms: frozenset[str]
    container: str = ""
    items: "_Values | None" = None


_NESTED_ITEMS = _Values(typetable.ROWS["Scalar"].atoms | {"nested", "Size"})


@cache
def _values(type_: Type, choices: typetable.Choices) -> _Values:
    if type_.element is None:
        literals = frozenset(map(repr, choices))
        return _Values(literals or type_.row.atoms)
    element = _values(type_.element, choices)
    if type_.is_optional:
        return element._replace(atoms=element.atoms | {"None"})
    if type_.name == "tuple":
        return _Values(frozenset(), f"tuple of {type_.size}", element)
    atoms = element.atoms if typetable.repeats_one_int(type_) else frozenset()
    container = "list or tuple" if typetable.refuses_other_sequences(type_) else "sequence"
    return _Values(atoms, container, element)


def _has_atom(values: _Values, atom: str) -> bool:
    if atom[0] in "'\"" and "str" in values.atoms:
        return True
    if atom == "Size" and values.container == "sequence" and values.items:
        return "int" in values.items.atoms
    return atom in values.atoms


def _includes(wide: _Values, narrow: _Values) -> bool:
    if "object" in wide.atoms:
        return True
    if not all(_has_atom(wide, atom) for atom in narrow.atoms):
        return False
    if narrow.items is None:
        return True
    if "nested" in wide.atoms:
        return _includes(_NESTED_ITEMS, narrow.items)
    if "nested ints" in wide.atoms:
        return narrow.items.atoms <= typetable.ROWS["int"].atoms and not narrow.items.items
    fits = wide.container in ("sequence", narrow.container)
    return fits and wide.items is not None and _includes(wide.items, narrow.items)


def _takes_all_of(wide: Parameter, narrow: Parameter) -> bool:
    return _includes(_values(wide.type, wide.choices), _values(narrow.type, narrow.choices))


def covers(wide: Signature, narrow: Signature) -> bool:
    """Whether `wide` takes every call that `narrow` takes."""
    by_position = wide.positional
    by_name = {p.name: p for p in wide.parameters if p.takes_keyword}
    supplied = set()
    for index, parameter in enumerate(narrow.parameters):
        if parameter.passing == "keyword":
            match = by_name.get(parameter.name)
        elif wide.has_varargs:
            match = by_position[0] if parameter.passing != "positional" else None
        elif index < len(by_position) and parameter.passing != "varargs":
            match = by_position[index]
            if parameter.passing == "positional" and by_name.get(parameter.name) is not match:
                return False
        else:
            return False
        if match is None or not _takes_all_of(match, parameter):
            return False
        if parameter.required:
            supplied.add(match.name)
    return all(p.name in supplied for p in wide.parameters if p.required)


def _is_narrower_by_position(narrow: Signature, wide: Signature) -> bool:
    """Whether `wide` would take the plainest call of `narrow`, and has a wider type in it."""
    if any(p.required and p.passing == "keyword" for p in wide.parameters):
        return False
    required = [p for p in narrow.positional if p.required]
    offered = wide.positional
    if not sum(p.required for p in offered) <= len(required) <= len(offered):
        return False
    pairs = list(zip(offered, required, strict=False))
    return all(_takes_all_of(w, n) for w, n in pairs) and not all(
        _takes_all_of(n, w) for w, n in pairs
    )


def ordered(
    signatures: Sequence[Signature],
) -> tuple[list[Signature], list[tuple[Signature, Signature]]]:
    """The overloads that a call can reach, in order, and each other one with its equal."""
    preferred: list[Signature] = []
    for signature in signatures:
        wider = (i for i, s in enumerate(preferred) if _is_narrower_by_position(signature, s))
        preferred.insert(next(wider, len(preferred)), signature)
    reachable: list[Signature] = []
    shadowed = []
    for signature in preferred:
        covering = [other for other in reachable if covers(other, signature)]
        if equal := next((other for other in covering if covers(signature, other)), None):
            shadowed.append((signature, equal))
        else:
            reachable.insert(
                reachable.index(covering[0]) if covering else len(reachable), signature
            )
    return reachable, shadowed
