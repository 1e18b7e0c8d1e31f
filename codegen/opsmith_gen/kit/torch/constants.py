"""Declared enums and structs as text, which is a constant of torch's graphs."""

import json
from enum import Enum
from typing import Any

from .. import native
from .api import assume_constant_result, specialise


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


def _dumps(value: object) -> str:
    return json.dumps(value)


assume_constant_result(_dumps)
