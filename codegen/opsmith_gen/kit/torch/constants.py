"""Declared enums and structs as text, which is a constant of torch's graphs."""

import json
from enum import Enum
from typing import Any

from .. import native
from ..trees import leaves, map_only
from .api import assume_constant_result, specialise, torch


def to_text(value: Any) -> str:
    """JSON, in which a struct has its name under an empty key. The compiler traces this code."""
    if isinstance(value, tuple):
        return "[" + ", ".join([to_text(item) for item in value]) + "]"
    if isinstance(value, Enum):
        return _dumps(value.value)
    if value is None or isinstance(value, str):
        return _dumps(value)
    if isinstance(value, (bool, int, float)):
        return _dumps(specialise(value))
    fields = [_dumps(name) + ": " + to_text(getattr(value, name)) for name in value._fields]
    return '{"": ' + _dumps(value._name) + ", " + ", ".join(fields) + "}"


def from_text(text: str) -> Any:
    return json.loads(
        text, object_hook=lambda fields: getattr(native.calls._declared, fields.pop(""))(**fields)
    )


def substitute_field_check() -> None:
    """Let compiled code make a struct, and assign to its fields."""

    def traceable(struct: int, field: int, value: Any) -> Any:
        is_list = isinstance(value, (list, tuple))
        items = value if is_list else [value]
        if any(hasattr(item, "_position") for item in items):
            # The compiler has no constant for a struct. The call that gets this one checks it.
            return tuple(value) if is_list else value
        constants = [specialise(i) if isinstance(i, (int, float)) else i for i in items]
        enum, held = _check_field(struct, field, tuple(constants) if is_list else constants[0])
        if not enum:
            return held
        member = getattr(native.calls._declared, enum)
        return tuple([word and member(word) for word in held]) if is_list else member(held)

    check = native.ops._C._check_field
    torch.compiler.substitute_in_graph(check, skip_signature_check=True)(traceable)


def _check_field(struct: int, field: int, value: object) -> tuple[str, Any]:
    """The name of any enum, and the value with words for its members, which are no constants."""
    held = native.ops._C._check_field(struct, field, value)
    enums = (type(item).__name__ for item in leaves(held) if isinstance(item, Enum))
    return next(enums, ""), map_only(Enum, lambda member: member.value, held)


def _dumps(value: object) -> str:
    return json.dumps(value)


assume_constant_result(_check_field)
assume_constant_result(_dumps)
