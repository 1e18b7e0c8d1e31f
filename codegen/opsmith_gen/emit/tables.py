"""The rows of the parser's tables, in `csrc/kit/bind/tables.h`, for one shard of a library."""

from typing import NamedTuple

from .. import typetable
from ..model.library import Library, Operator
from ..model.schema import Constant, Fresh, Type, Value
from ..signatures.api import Parameter, Signature
from .enums import Enum
from .render import cpp_integer, cpp_real, cpp_string

_DEVICE_TYPES = {"cpu": "CPU", "cuda": "CUDA", "meta": "Meta"}


class ParameterRow(NamedTuple):
    name: str
    expected: str
    type: str
    fallback: str
    slot: int
    flags: str


class SignatureRow(NamedTuple):
    operator: Operator
    parameters: list[ParameterRow]
    positional: int
    flags: str
    out_name: str


def flags(**set_by_name: object) -> str:
    """The C++ for the flags whose values are true."""
    return " | ".join(name for name, is_set in set_by_name.items() if is_set) or "0"


class Tables:
    """Makes rows, and gathers the constants that they point to.

    Attributes:
        defaults: The C++ name of each list of values, by its initializer.
        results: The C++ name of each list of results, likewise.
        choices: The enums whose texts the rows refer to.
        types: The rows of the type table that they refer to, by their C++ names.
        parts: The files of `csrc/kit/types` that they need, without their suffix.
    """

    def __init__(self, library: Library, enums: dict[tuple[Operator, str], Enum]) -> None:
        self._fields = {each.declared.name: each.fields for each in library.types}
        self._fresh: dict[str, str] = {}
        self._enums = enums
        self.defaults: dict[str, str] = {}
        self.results: dict[str, str] = {}
        self.choices: dict[str, Enum] = {}
        self.types: set[str] = set()
        self.parts: set[str] = set()

    def results_of(self, operator: Operator) -> str:
        """The C++ name of the rows for an operator's results. Empty if it has none."""
        schema = operator.schema
        rows = []
        for result in schema.returns:
            row = self._row(result.type)
            may_be_null = result.type.holds_objects and f"{result.type.base}?" in str(result.type)
            fields = [f"&nullable<{row}>" if may_be_null else f"&{row}"]
            if argument := schema.returned_argument(result):
                fields += [str(schema.index(argument.name))]
            elif argument := schema.possible_argument(result):
                fields += [str(schema.index(argument.name)), "/*may_alias=*/true"]
            rows.append(f"{{{', '.join(fields)}}}")
        name = f"results_{len(self.results)}"
        return self.results.setdefault(", ".join(rows), name) if rows else ""

    def signature(self, signature: Signature) -> SignatureRow:
        return SignatureRow(
            signature.operator,
            [self._parameter(parameter, signature.operator) for parameter in signature.bound],
            len(signature.positional),
            flags(
                kHasSelf=signature.has_self,
                kVarargs=signature.has_varargs,
                kInPlace=signature.in_place,
            ),
            signature.out_name,
        )

    def _parameter(self, parameter: Parameter, operator: Operator) -> ParameterRow:
        argument = parameter.argument
        base = ""
        if enum := self._enums.get((operator, argument.name)):
            self.choices[enum.name] = enum
            base = f"choice_{enum.name}"
        elif parameter.choices:
            base = f"bool_choice<{sum(1 << int(choice) for choice in parameter.choices)}>"
        fallback = "nullptr"
        if argument.default and not parameter.required:
            value = self._value(argument.default.value, argument.type, enum)
            fallback = self._constant([value])
        return ParameterRow(
            parameter.name,
            parameter.expected,
            self._converter(parameter.type, base),
            fallback,
            parameter.slot,
            flags(
                kNamed=parameter.takes_keyword,
                kHoldsArrays=argument.type.row.is_handle,
                kWritten=argument.mutable,
                kHoldsObjects=argument.type.holds_objects,
                kLends=argument.type.holds_objects and argument in operator.schema.lenders,
            ),
        )

    def _row(self, type_: Type) -> str:
        name = type_.row.converter
        self.types.add(name)
        self.parts |= set() if type_.declared else {name.removesuffix("_type")}
        return name

    def _converter(self, type_: Type, base: str) -> str:
        """`base` is that of a type with choices, which replaces the innermost."""
        self.parts |= {"choices"} if base else set()
        container = type_
        while container.element:
            self.parts.add("optional" if container.is_optional else "sequences")
            container = container.element
        return typetable.converter(type_, base or self._row(type_))

    def _constant(self, values: list[str]) -> str:
        return self.defaults.setdefault(", ".join(values), f"default_{len(self.defaults)}")

    def _fields_of(self, struct: str) -> str:
        if struct not in self._fresh:
            fields = self._fields[struct]
            self._fresh[struct] = self._constant(
                [self._value(f.default.value if f.default else None, f.type, None) for f in fields]
            )
        return self._fresh[struct]

    def _value(self, value: Value, type_: Type, enum: Enum | None) -> str:
        type_ = type_.required
        if value is None:
            return "Value(nullptr)"
        if type_.element:
            items = value if isinstance(value, tuple) else (value,) * (type_.size or 1)
            values = [self._value(item, type_.element, enum) for item in items]
            first = self._constant(values) if values else "nullptr"
            return f"Value({first}, std::size_t{{{len(values)}}})"
        if isinstance(value, Constant):
            return f"Value({cpp_integer(list(type_.row.members).index(value.name))})"
        if isinstance(value, Fresh):
            return f"Value(Value::Declared{{nullptr, {self._fields_of(value.name)}}})"
        if isinstance(value, str):
            return f"Value({_text(value, type_, enum)})"
        assert not isinstance(value, tuple)
        number = cpp_real(value) if isinstance(value, float) else cpp_integer(value)
        if type_.name == "Scalar":
            return f"Value(Scalar({str(value).lower() if isinstance(value, bool) else number}))"
        return f"Value({number})"


def _text(value: str, type_: Type, enum: Enum | None) -> str:
    if type_.declared:
        return cpp_integer(type_.declared.words.index(value))
    if enum:
        return cpp_integer([text for _, text in enum.members].index(value))
    if type_.name == "Device":
        kind, _, index = value.partition(":")
        return f"Device{{DeviceType::{_DEVICE_TYPES[kind]}, {int(index or -1)}}}"
    return f"std::string_view({cpp_string(value)}, {len(value.encode())})"
