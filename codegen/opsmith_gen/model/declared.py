"""What a library declares besides operators."""

from dataclasses import dataclass

from .. import typetable
from ..diagnostics import Location
from ..typetable.declared import Declared
from .doc import Doc
from .schema import Argument, Type, Value


@dataclass(frozen=True, eq=False)
class OwnType:
    """An enum, a struct or a class. `doc.parameters` describes its members or its fields.

    The members of a class are operators, and so are the constructor and the fields of a struct.
    """

    declared: Declared
    location: Location
    doc: Doc
    fields: tuple[Argument, ...] = ()


@dataclass(frozen=True, eq=False)
class NamedValue:
    """An item of `constants`. Its `name` is its `key` without the prefix of its module."""

    key: str
    module: str
    type: Type
    value: Value
    location: Location
    doc: Doc

    @property
    def name(self) -> str:
        return self.key.removeprefix(f"{self.module}_") if self.module else self.key

    @property
    def annotation(self) -> str:
        return "None" if self.value is None else typetable.result_annotation(self.type)

    @property
    def is_in_cpp(self) -> bool:
        """Kernels have their own names for a dtype, and no None."""
        return bool(self.type.row.primitive or self.type.declared)

    @property
    def path(self) -> str:
        return f"{self.module}.{self.name}" if self.module else self.name
