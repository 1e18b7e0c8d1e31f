"""A library's enums, structs, classes and constants, as `kernels.h` declares them."""

from typing import NamedTuple

from .. import typetable
from ..model.declared import NamedValue
from ..model.library import Library
from ..model.schema import Argument, Fresh, Type, Value
from ..names import cpp_name, cpp_namespace, unused
from ..typetable.declared import NAMESPACE
from .enums import Enum, members_for
from .render import cpp_integer, cpp_real, cpp_string


class Variable(NamedTuple):
    type: str
    name: str
    value: str


class Header(NamedTuple):
    classes: list[str]
    enums: list[Enum]
    structs: dict[str, list[Variable]]
    constants: list[Variable]

    @property
    def names(self) -> set[str]:
        variables = [
            *self.constants,
            *(each for fields in self.structs.values() for each in fields),
        ]
        return {*self.classes, *self.structs, *(each.name for each in variables)}


def in_namespace(cpp: str, namespace: str) -> str:
    return cpp.replace(NAMESPACE, f"::{namespace}::")


def header(library: Library) -> Header:
    speller = _Speller(cpp_namespace(library.name))
    return Header(
        [each.declared.name for each in library.types_of("class")],
        [
            Enum(e.declared.name, members_for(e.declared.words), True)
            for e in library.types_of("enum")
        ],
        {each.declared.name: speller.fields(each.fields) for each in library.types_of("struct")},
        [speller.constant(each) for each in library.constants if each.is_in_cpp],
    )


class _Speller(NamedTuple):
    namespace: str

    def fields(self, fields: tuple[Argument, ...]) -> list[Variable]:
        names = {field.name for field in fields}
        return [
            Variable(
                self._type(field.type),
                field.name if cpp_name(field.name) == field.name else unused(field.name, names),
                self._value(field.default.value, field.type) if field.default else "{}",
            )
            for field in fields
        ]

    def constant(self, constant: NamedValue) -> Variable:
        one = constant.type.element or constant.type
        type_ = in_namespace(one.row.cpp, self.namespace)
        items = constant.value if isinstance(constant.value, tuple) else (constant.value,)
        value = ", ".join(self._plain(item, one, type_) for item in items)
        if constant.type.element:
            return Variable(
                f"std::array<{type_}, {len(items)}>", cpp_name(constant.key), f"{{{value}}}"
            )
        return Variable(type_, cpp_name(constant.key), value)

    def _type(self, type_: Type) -> str:
        return in_namespace(typetable.cpp_result_type(type_), self.namespace)

    def _value(self, value: Value, type_: Type) -> str:
        if value is None:
            return "std::nullopt"
        type_ = type_.required
        if type_.element:
            items = value if isinstance(value, tuple) else (value,) * (type_.size or 1)
            values = ", ".join(self._value(item, type_.element) for item in items)
            return f"{self._type(type_)}{{{values}}}"
        return self._plain(value, type_, self._type(type_))

    def _plain(self, value: Value, type_: Type, cpp: str) -> str:
        match value:
            case str() if type_.declared:
                names = {word: name for name, word in members_for(type_.declared.words)}
                return f"{cpp}::{names[value]}"
            case str():
                return f"{cpp}({cpp_string(value)}, {len(value.encode())})"
            case bool() if typetable.is_bool(type_):
                return str(value).lower()
            case int():
                return cpp_integer(value)
            case float():
                return cpp_real(value)
        assert isinstance(value, Fresh)
        return f"{cpp}{{}}"
