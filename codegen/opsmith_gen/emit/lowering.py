"""An operator in the terms of `torch.library`: a schema that torch takes, and a shape rule."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from .. import typetable
from ..model.library import Operator
from ..model.rules import Apply, ShapeFunction
from ..model.schema import Argument, Type, Value
from ..model.sizes import as_python
from ..names import is_dunder, python_name, unused
from ..signatures.api import Api, Function, Signature

_FUNCTIONS = {
    "like": "shapes.of({})",
    "shape": "shapes.of({})",
    "min": "shapes.minimum({all})",
    "max": "shapes.maximum({all})",
    **{
        name: f"shapes.{name}({{all}})"
        for name in ("broadcast", "dynamic", "numel", "quotient", "reduce", "resize", "sizes")
    },
}
# These would hide an operator in `torch.ops.LIBRARY`, or an overload of one.
_ATTRIBUTES_OF_NAMESPACES = ("name", "_dir")
_ATTRIBUTES_OF_PACKETS = ("default", "op", "overloads")
# It passes an operator that writes to functions that have parameters of these names.
_KEYWORDS_OF_THE_COMPILER = frozenset({"mode", "ctx", "self"})


class Registration(NamedTuple):
    """`function` and `position` name its overload. `shapes` has Python for each result.

    An item of `shapes` is in terms of the arguments `a` and of `kit/torch/shapes.py`. It is None
    where no rule gives one.
    """

    operator: Operator
    schema: str
    function: Function
    position: int
    shapes: tuple[str | None, ...]

    @property
    def is_symbolic(self) -> bool:
        """Whether Python can work out the shape and the strides of every new result."""
        schema, rules = self.operator.schema, self.operator.rules_by_result.values()
        pairs = zip(self.shapes, schema.returns, strict=True)
        has_shapes = all(shape or schema.returned_argument(result) for shape, result in pairs)
        return has_shapes and not any(isinstance(rule.strides, ShapeFunction) for rule in rules)

    @property
    def converted(self) -> tuple[str, ...]:
        """The type of each result that torch has in another form. Empty if there is none."""
        types = [result.type.required for result in self.operator.schema.returns]
        converted = tuple(t.name if not t.element and t.row.class_name else "" for t in types)
        return converted if any(converted) else ()


def registrations(api: Api) -> list[Registration]:
    """Of two for one operator, the later serves the library's own calls."""
    found: dict[Operator, list[Registration]] = {}
    taken = {operator.schema.full_name for operator in api.operators}
    for function in api.functions:
        for index, signature in enumerate(() if function.is_member else function.signatures):
            operator = signature.operator
            if operator not in found and not signature.in_place and _can_register(signature):
                shapes = tuple(_shape(operator, i) for i in range(len(operator.schema.returns)))
                found[operator] = [
                    Registration(operator, schema, function, index, shapes)
                    for schema in _schemas(operator, taken)
                ]
    return [row for rows in found.values() for row in rows]


def _schemas(operator: Operator, taken: set[str]) -> Iterator[str]:
    schema = operator.schema

    def free(name: str) -> str:
        taken.add(name := unused(name, taken))
        return name

    packet = schema.name + "_op" * (schema.name in _ATTRIBUTES_OF_NAMESPACES)
    name = packet + schema.full_name.removeprefix(schema.name)
    if name != schema.full_name or schema.overload in _ATTRIBUTES_OF_PACKETS:
        name = free(name)
    yield name + _schema(operator)
    if schema.writes_arrays and _KEYWORDS_OF_THE_COMPILER & {a.name for a in schema.arguments}:
        yield free(f"{packet}.{schema.overload}_traced".replace("._", ".")) + _schema(operator, "_")


def _can_register(signature: Signature) -> bool:
    operator = signature.operator
    if operator.is_in_python or not operator.kernels or is_dunder(operator.schema.name):
        return False
    if any(result.type.declared for result in operator.schema.returns):
        return False
    types = [part.type for part in operator.schema.parts]
    return all(t.required.name in ("None", "TensorOrScalar") or _type(t) for t in types)


def _type(type_: Type, mark: str = "") -> str | None:
    if type_.element is None:
        return type_.row.torch + mark if type_.row.torch else None
    element = _type(type_.element, mark)
    return element and element + ("?" if type_.is_optional else "[]")


def _schema(operator: Operator, suffix: str = "") -> str:
    """Without `None`, `/`, aliases, or the results that are written arguments."""
    schema = operator.schema
    taken = {python_name(argument.name) + suffix for argument in schema.arguments}
    parts: list[str] = []
    may_default = True
    for slot, argument in reversed(list(enumerate(schema.arguments))):
        name = python_name(argument.name) + suffix
        default = _default(argument) if may_default or argument.keyword_only else ""
        if argument.type.required.name == "TensorOrScalar":
            default = "=None" if default else ""
            number = unused(f"{name}_number", taken)
            parts[:0] = [f"Tensor? {name}{default}", f"Scalar? {number}{default}"]
        elif argument.type.name != "None":
            is_written = argument.mutable and slot not in operator.accumulators.values()
            mark = f"(a{slot}!)" if is_written else ""
            parts.insert(0, f"{_type(argument.type, mark)} {name}{default}")
        if not argument.keyword_only:
            may_default = bool(default)
        elif parts and not (slot and schema.arguments[slot - 1].keyword_only):
            parts.insert(0, "*")
    results = [_type(r.type) for r in schema.returns if not schema.returned_argument(r)]
    returns = ", ".join(map(str, results))
    return f"({', '.join(parts)}) -> {returns if len(results) == 1 else f'({returns})'}"


def _default(argument: Argument) -> str:
    """Empty for a default that torch's schemas cannot spell."""
    if argument.default is None:
        return ""
    value, type_ = argument.default.value, argument.type.required
    if typetable.repeats_one_int(type_) and isinstance(value, int):
        value = (value,) * (type_.size or 1)
    # torch reads a list only as the default of ints that are not optional.
    is_ints = typetable.is_int_list(argument.type)
    text = _literal(value) if is_ints or not isinstance(value, tuple) else None
    return f"={text}" if text and (value is None or type_.base != "Device") else ""


def _literal(value: Value) -> str | None:
    if isinstance(value, tuple):
        is_plain = all(type(item) is int for item in value)
        return str(list(value)) if is_plain else None
    if isinstance(value, str):
        return f'"{value}"' if re.fullmatch(r"[\w .-]*", value, re.ASCII) else None
    is_number = isinstance(value, int | float) and math.isfinite(value)
    return repr(value) if value is None or is_number else None


def _shape(operator: Operator, index: int) -> str | None:
    rule = operator.rules_by_result.get(index)
    if rule is None or not isinstance(rule.shape, Apply):
        return None
    slot = operator.accumulators.get(index)
    shape = as_python(rule.shape, lambda name: f"a[{operator.schema.index(name)}]", _FUNCTIONS)
    return shape if slot is None else f"{shape} if a[{slot}] is None else a[{slot}].shape"
