"""The values that `verify` and `diff` make calls of."""

from collections.abc import Container
from dataclasses import dataclass
from typing import TypeAlias

from .defaults import Constant
from .dtypes import DEFAULT_DTYPE
from .kinds import NUMPY, OWN, ArrayKind

# That of an `Array`, unless an operator's `shapes` asks for another.
SHAPE = (2, 3)


@dataclass(frozen=True, slots=True)
class Plain:
    """A value that is neither an array nor a container.

    Attributes:
        atom: The one of a row's `atoms` that it belongs to.
        python: The value as a default would hold it.
        is_own: Its class is the library's own, and `source` lacks the package's name.
        module: What must be imported for `source`, besides NumPy.
    """

    atom: str
    source: str
    python: object
    is_own: bool = False
    module: str = ""


@dataclass(frozen=True, slots=True)
class Array:
    """Two that differ only in `letter` have different elements."""

    kind: ArrayKind
    letter: str = "x"
    dtype: str = DEFAULT_DTYPE
    device: str = "cpu"
    shape: tuple[int, ...] = SHAPE


@dataclass(frozen=True, slots=True)
class Items:
    values: "tuple[Sample, ...]"
    is_tuple: bool = False


Sample: TypeAlias = Plain | Array | Items

NONE = Plain("None", "None", None)
EXPORTER = Plain("other DLPack", "exporter", "exporter")
# In a row, the library's own kind stands for whichever kind is at hand.
TENSORS = (Array(OWN), Array(OWN, "y"))


def literal(value: str | bool | int | float | complex) -> Plain:
    atom = repr(value) if isinstance(value, bool) else type(value).__name__
    return Plain(atom, ascii(value), value)


def constant(class_name: str, name: str) -> Plain:
    return Plain(class_name, name, Constant(name), is_own=True)


def instance(class_name: str, arguments: str, python: object) -> Plain:
    """An object of one of the library's own classes. `arguments` follows the name."""
    return Plain(class_name, class_name + arguments, python, is_own=True)


# The atoms of Python and NumPy that several types share, the plainest first.
_COMMON: dict[str, tuple[Sample, ...]] = {
    "float": (literal(0.5), literal(1.5)),
    "int": (literal(1), literal(0), literal(2)),
    "True": (literal(True),),
    "False": (literal(False),),
    "complex": (literal(1j),),
    "np.floating": (Plain("np.floating", "np.float32(0.5)", 0.5),),
    "np.integer": (Plain("np.integer", "np.int64(1)", 1),),
    "np.bool_": (Plain("np.bool_", "np.True_", True),),
    "None": (NONE,),
    "ndarray": (Array(NUMPY), Array(NUMPY, "y")),
    "other DLPack": (EXPORTER,),
    "buffer": (Plain("buffer", "bytearray(8)", bytes(8)),),
    "slice": (Plain("slice", "slice(1)", "slice(1)"), Plain("slice", "...", "...")),
}


def common_samples(atoms: Container[str]) -> list[Sample]:
    return [sample for atom, samples in _COMMON.items() if atom in atoms for sample in samples]


def nested_samples(atoms: Container[str]) -> tuple[Sample, ...]:
    """A list of each value of the atoms, an empty list, and lists two and three deep."""
    flat = [Items((item,)) for item in common_samples(atoms)]
    return (*flat, Items(()), Items((flat[0],)), Items((Items((flat[0],)),)))
