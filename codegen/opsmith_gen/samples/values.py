"""The values that example calls are made of, and which types take each."""

import re
from collections.abc import Collection
from dataclasses import replace

from .. import typetable
from ..model.schema import Type
from ..names import unused
from ..typetable.kinds import NUMPY, ArrayKind
from ..typetable.samples import EXPORTER, NONE, Array, Items, Plain, Sample, common_samples, literal


def samples(
    type_: Type, choices: typetable.Choices, kind: ArrayKind, words: Collection[str]
) -> list[Sample]:
    """Values of a type, enough to tell it from any other. `words` are all the choices in sight."""
    if type_.element is None:
        return list(map(literal, choices)) or _samples_of_row(type_.row, kind, words)
    items = samples(type_.element, choices, kind, words)
    if type_.is_optional:
        return [*items, NONE]
    if type_.name == "tuple":
        return [Items((item,) * (type_.size or 0), is_tuple=True) for item in items]
    lists: list[Sample] = [Items((item,) * (type_.size or 1)) for item in items]
    return [*lists, *(items if typetable.repeats_one_int(type_) else ()), Items(())]


def _samples_of_row(row: typetable.Row, kind: ArrayKind, words: Collection[str]) -> list[Sample]:
    if row.primitive is str:
        return [literal(text) for text in (unused("a", words), unused("b", words), *words)]
    own = (
        replace(each, kind=kind) if isinstance(each, Array) and each.kind.is_own else each
        for each in row.samples
    )
    return [*own, *common_samples(row.atoms)]


def takes(
    type_: Type, choices: typetable.Choices, value: Sample, kinds: Collection[ArrayKind]
) -> bool:
    """Whether a parameter takes a value, where `Tensor` means an array of one of `kinds`."""
    row = type_.row
    if type_.element is None and "object" in row.atoms:
        return True
    if type_.is_optional:
        return value == NONE or takes(type_.required, choices, value, kinds)
    # To any other type, a subclass of tuple is its items.
    is_exact = isinstance(value, Plain) and type_.element is None and value.atom in row.atoms
    if isinstance(value, Plain) and isinstance(value.python, tuple) and not is_exact:
        value = Items(tuple(map(literal, value.python)), is_tuple=True)
    if isinstance(value, Items):
        return _takes_items(type_, choices, value, kinds)
    if type_.element:
        return typetable.repeats_one_int(type_) and takes(type_.element, choices, value, kinds)
    atoms = row.atoms
    if isinstance(value, Array):
        is_ndarray = value.kind is NUMPY and "ndarray" in atoms
        return is_ndarray or EXPORTER.atom in atoms or ("Tensor" in atoms and value.kind in kinds)
    if choices:
        return value in map(literal, choices)
    if row.text_pattern and value.atom == "str":
        return re.fullmatch(row.text_pattern, str(value.python)) is not None
    return value.atom in atoms or (value.atom == "str" and value.source in atoms)


def _takes_items(
    type_: Type, choices: typetable.Choices, items: Items, kinds: Collection[ArrayKind]
) -> bool:
    if type_.element is None and type_.row.item:
        either = (Type(type_.row.item), type_)
        return all(any(takes(t, (), v, kinds) for t in either) for v in items.values)
    if type_.name == "tuple" and not (items.is_tuple and len(items.values) == type_.size):
        return False
    element = type_.element
    return element is not None and all(takes(element, choices, v, kinds) for v in items.values)


def leaves(value: Sample) -> list[Plain | Array]:
    if isinstance(value, Items):
        return [leaf for item in value.values for leaf in leaves(item)]
    return [value]


def arrays_in(value: Sample) -> list[Array]:
    return [leaf for leaf in leaves(value) if isinstance(leaf, Array)]


def python_value(value: Sample) -> object:
    """The value in the terms of a schema's defaults, so that the two can be compared."""
    if isinstance(value, Items):
        return tuple(map(python_value, value.values))
    return value.python if isinstance(value, Plain) else value


def class_of(value: Sample) -> str:
    if isinstance(value, Items):
        container = "tuple" if value.is_tuple else "list"
        return f"{container}[{class_of(value.values[0])}]" if value.values else container
    if isinstance(value, Array):
        return value.kind.short_name
    names = {"True": "bool", "False": "bool", EXPORTER.atom: typetable.ROWS["DLPack"].expected}
    return names.get(value.atom, value.atom)
