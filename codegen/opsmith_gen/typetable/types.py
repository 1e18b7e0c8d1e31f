"""A schema's type: a row of the table, within any lists and optionals."""

from __future__ import annotations

from typing import NamedTuple

from .columns import Row
from .declared import Declared
from .rows import ROWS


class Type(NamedTuple):
    """A row of the type table by name, or a "list", "optional" or "tuple" of `element`."""

    name: str
    element: Type | None = None
    size: int | None = None
    own: Declared | None = None  # Set if the library has declared this row.

    @property
    def declared(self) -> Declared | None:
        """The innermost type, if it is one of the library's own."""
        return self.element.declared if self.element else self.own

    @property
    def holds_objects(self) -> bool:
        """Whether the innermost type is a declared class."""
        return self.declared is not None and self.declared.sort == "class"

    @property
    def base(self) -> str:
        return self.element.base if self.element else self.name

    @property
    def row(self) -> Row:
        """The row of the innermost type."""
        if self.element:
            return self.element.row
        return self.own.row if self.own else ROWS[self.name]

    @property
    def is_optional(self) -> bool:
        return self.name == "optional"

    @property
    def required(self) -> Type:
        """This type without its outer `?`."""
        return self.element if self.element and self.is_optional else self

    def with_base(self, base: Type) -> Type:
        """This type with another innermost one."""
        return self._replace(element=self.element.with_base(base)) if self.element else base

    def __str__(self) -> str:
        if self.element is None:
            return self.name
        return f"{self.element}?" if self.is_optional else f"{self.element}[{self.size or ''}]"


TENSOR = Type("Tensor")
# What a `Tensor` that is only read takes under NumPy's conventions.
TENSOR_LIKE = Type("TensorLike")


def type_of(declared: Declared) -> Type:
    return Type(declared.name, own=declared)


def is_package_class(type_: Type) -> bool:
    return "." in type_.base


def is_one_array(type_: Type) -> bool:
    """Whether it is an array of the call's kind, with no `?` or `[]`."""
    return type_.element is None and type_.row.is_array


def is_int(type_: Type) -> bool:
    return type_.element is None and type_.row.primitive is int


def is_bool(type_: Type) -> bool:
    return type_.element is None and type_.row.primitive is bool


def is_float(type_: Type) -> bool:
    return type_.element is None and type_.row.primitive is float


def is_int_list(type_: Type) -> bool:
    return type_.name == "list" and type_.element is not None and is_int(type_.element)


def repeats_one_int(type_: Type) -> bool:
    """Whether this is `int[N]`, which also takes one int."""
    return type_.size is not None and is_int_list(type_)


def refuses_other_sequences(type_: Type) -> bool:
    """Whether a list takes only a list or a tuple, because a `str` would pass as a sequence."""
    element = type_.element.required if type_.element else None
    return element is not None and element.element is None and "str" in element.row.atoms
