"""The values that example calls are made of, and which types take each."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import TypeAlias

from .. import typetable
from ..model.dtypes import CONSTANTS, DEFAULT_DTYPE
from ..model.library import ArrayKind
from ..model.schema import Constant, Type
from ..names import unused

SHAPE = (2, 3)


@dataclass(frozen=True, slots=True)
class Plain:
    """A value of one of the type table's atoms. `python` is the value as a default would hold it.

    The `source` of a value of one of the library's own classes lacks the package's name.
    """

    atom: str
    source: str
    python: object


@dataclass(frozen=True, slots=True)
class Array:
    """An array of `SHAPE`. Two that differ only in `letter` have different elements."""

    kind: ArrayKind
    letter: str = "x"
    dtype: str = DEFAULT_DTYPE
    device: str = "cpu"


@dataclass(frozen=True, slots=True)
class Items:
    values: "tuple[Value, ...]"
    is_tuple: bool = False


Value: TypeAlias = Plain | Array | Items

OWN_CLASSES = frozenset(typetable.CLASSES.values())
NONE = Plain("None", "None", None)
EXPORTER = Plain("other DLPack", "exporter", "exporter")


def literal(value: str | bool | int | float | complex) -> Plain:
    atom = repr(value) if isinstance(value, bool) else type(value).__name__
    return Plain(atom, ascii(value), value)


def constant(class_name: str, name: str) -> Plain:
    return Plain(class_name, name, Constant(name))


# Each atom's values, the plainest first. It takes two to show that parameters have changed places.
_ATOMS: dict[str, tuple[Value, ...]] = {
    "float": (literal(0.5), literal(1.5)),
    "int": (literal(1), literal(0), literal(2)),
    "True": (literal(True),),
    "False": (literal(False),),
    "complex": (literal(1j),),
    "np.floating": (Plain("np.floating", "np.float32(0.5)", 0.5),),
    "np.integer": (Plain("np.integer", "np.int64(1)", 1),),
    "np.bool_": (Plain("np.bool_", "np.True_", True),),
    "None": (NONE,),
    "Size": (Plain("Size", "Size([1])", (1,)), Plain("Size", "Size([2])", (2,))),
    "device": (Plain("device", "device('cpu')", "cpu"), Plain("device", "device('meta')", "meta")),
    "dtype": (constant("dtype", DEFAULT_DTYPE), constant("dtype", "float64")),
    "layout": tuple(constant("layout", name) for name in CONSTANTS["Layout"][:2]),
    "memory_format": tuple(constant("memory_format", n) for n in CONSTANTS["MemoryFormat"][:2]),
    "Generator": (
        Plain("Generator", "Generator()", "seed 0"),
        Plain("Generator", "Generator().manual_seed(1)", "seed 1"),
    ),
    "ndarray": (Array("numpy"), Array("numpy", "y")),
    "other DLPack": (EXPORTER,),
    "buffer": (Plain("buffer", "bytearray(8)", bytes(8)),),
    "slice": (Plain("slice", "slice(1)", "slice(1)"), Plain("slice", "...", "...")),
    "function": (Plain("function", "(lambda grad: None)", "function"),),
    "object": (Plain("object", "object()", "object()"),),
}
_NUMBER = Type("Scalar")
_DEVICE = re.compile("(cpu|cuda|meta)(:[0-9]+)?")


def samples(
    type_: Type, choices: typetable.Choices, kind: ArrayKind, words: Collection[str]
) -> list[Value]:
    """Values of a type, enough to tell it from any other. `words` are all the choices in sight."""
    if type_.element is None:
        return list(map(literal, choices)) or _samples_of_row(type_.name, kind, words)
    items = samples(type_.element, choices, kind, words)
    if type_.is_optional:
        return [*items, NONE]
    if type_.name == "tuple":
        return [Items((item,) * (type_.size or 0), is_tuple=True) for item in items]
    lists: list[Value] = [Items((item,) * (type_.size or 1)) for item in items]
    return [*lists, *(items if typetable.repeats_one_int(type_) else ()), Items(())]


def _samples_of_row(name: str, kind: ArrayKind, words: Collection[str]) -> list[Value]:
    if name == "str":
        return [literal(text) for text in (unused("a", words), unused("b", words), *words)]
    if name == "Nested":
        flat = samples(Type("list", _NUMBER), (), kind, words)
        return [*flat, Items((flat[0],)), Items((Items((flat[0],)),))]
    atoms = typetable.ROWS[name].atoms
    found: list[Value] = [Array(kind), Array(kind, "y")] if "Tensor" in atoms else []
    if name == "Data":
        found += _samples_of_row("Nested", kind, words)
    if name == "Index":
        found = [literal(0), *found, Items((literal(0),)), Items((literal(0), NONE), is_tuple=True)]
    if name == "Device":
        found.append(literal("cpu"))
    return found + [value for atom, values in _ATOMS.items() if atom in atoms for value in values]


def takes(
    type_: Type, choices: typetable.Choices, value: Value, kinds: Collection[ArrayKind]
) -> bool:
    """Whether a parameter takes a value, where `Tensor` means an array of one of `kinds`."""
    if type_.name == "object":
        return True
    if type_.is_optional:
        return value == NONE or takes(type_.required, choices, value, kinds)
    if isinstance(value, Plain) and value.atom == "Size" and type_.name != "Size":
        value = Items((literal(1),), is_tuple=True)
    if isinstance(value, Items):
        return _takes_items(type_, choices, value, kinds)
    if type_.element:
        return typetable.repeats_one_int(type_) and takes(type_.element, choices, value, kinds)
    atoms = typetable.ROWS[type_.name].atoms
    if isinstance(value, Array):
        is_ndarray = value.kind == "numpy" and "ndarray" in atoms
        return is_ndarray or EXPORTER.atom in atoms or ("Tensor" in atoms and value.kind in kinds)
    if choices:
        return value in map(literal, choices)
    if type_.name == "Device" and value.atom == "str":
        return _DEVICE.fullmatch(str(value.python)) is not None
    return value.atom in atoms


def _takes_items(
    type_: Type, choices: typetable.Choices, items: Items, kinds: Collection[ArrayKind]
) -> bool:
    if type_.name == "Nested":
        return all(any(takes(t, (), v, kinds) for t in (_NUMBER, type_)) for v in items.values)
    if type_.name in ("Data", "Index"):
        return all(takes(type_, (), value, kinds) for value in items.values)
    if type_.name == "tuple" and not (items.is_tuple and len(items.values) == type_.size):
        return False
    element = type_.element
    return element is not None and all(takes(element, choices, v, kinds) for v in items.values)


def leaves(value: Value) -> list[Plain | Array]:
    if isinstance(value, Items):
        return [leaf for item in value.values for leaf in leaves(item)]
    return [value]


def arrays_in(value: Value) -> list[Array]:
    return [leaf for leaf in leaves(value) if isinstance(leaf, Array)]


def python_value(value: Value) -> object:
    """The value in the terms of a schema's defaults, so that the two can be compared."""
    if isinstance(value, Items):
        return tuple(map(python_value, value.values))
    return value.python if isinstance(value, Plain) else value


def array_class(kind: ArrayKind) -> str:
    return {"own": "Tensor", "numpy": "np.ndarray"}.get(kind, f"{kind}.Tensor")


def class_of(value: Value) -> str:
    if isinstance(value, Items):
        container = "tuple" if value.is_tuple else "list"
        return f"{container}[{class_of(value.values[0])}]" if value.values else container
    if isinstance(value, Array):
        return array_class(value.kind)
    names = {"True": "bool", "False": "bool", EXPORTER.atom: typetable.ROWS["DLPack"].expected}
    return names.get(value.atom, value.atom)
