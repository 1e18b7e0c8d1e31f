"""The JSON Schema of a library file, for editors. It is made from the loader's own tables."""

import json
from collections.abc import Iterable, Mapping

from .loader.keys import DISPATCH_KEYS, ENTRY_KEYS, FILE_KEYS, TYPE_KEYS
from .model.doc import MARKUPS
from .model.library import (
    AUTOCASTS,
    BINARY_OPERATORS,
    COMPARISONS,
    CONVENTIONS,
    UNARY_OPERATORS,
    VARIANTS,
)
from .typetable import enumerations
from .typetable.dtypes import DTYPES, dtype_sets
from .typetable.kinds import KINDS

_Schema = dict[str, object]
_TEXT: _Schema = {"type": "string"}


def json_schema() -> str:
    dtypes = _words([*DTYPES, *dtype_sets()])
    sizes: _Schema = {"type": ["string", "array"]}
    fill: _Schema = {"type": ["string", "number", "boolean"]}
    conventions: _Schema = {"enum": list(CONVENTIONS)}
    rule = {
        "anyOf": [
            sizes,
            _mapping({"shape": sizes, "dtype": _TEXT, "strides": _TEXT, "fill": fill})
            | {"required": ["shape"]},
        ]
    }
    devices = "|".join(DISPATCH_KEYS)
    entry: dict[str, Mapping[str, object]] = {
        "dtypes": {"anyOf": [dtypes, {"type": "object", "additionalProperties": dtypes}]},
        "shapes": {"type": "object", "additionalProperties": sizes, "minProperties": 1},
        "result": rule,
        "conventions": conventions,
        "dispatch": _mapping(dict.fromkeys(DISPATCH_KEYS, _TEXT))
        | {"patternProperties": {f"^({devices})( *, *({devices}))+$": _TEXT}},
        "layouts": _words(enumerations()["Layout"]),
        "variants": _words(VARIANTS),
        "choices": {
            "type": "object",
            "additionalProperties": {"type": ["array", "string", "boolean"]},
        },
        "derivatives": {"type": ["object", "string"], "additionalProperties": _TEXT},
        "added": {"type": ["string", "number"]},
        "changed": {"type": "object", "additionalProperties": _TEXT},
        "autocast": {"enum": list(AUTOCASTS)},
        "operator": {"enum": list(BINARY_OPERATORS | COMPARISONS | UNARY_OPERATORS)},
    }
    entries = {"type": "array", "items": _described(ENTRY_KEYS, entry) | {"required": ["func"]}}
    file = _described(
        FILE_KEYS,
        {
            "arrays": _words(KINDS),
            "conventions": conventions,
            "markup": {"enum": list(MARKUPS)},
            "args": {"type": "object", "additionalProperties": _TEXT},
            "ops": entries,
            **{key: _named(keys) for key, keys in TYPE_KEYS.items()},
        },
    )
    header = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "Opsmith declarations"}
    return json.dumps(header | file, indent=2) + "\n"


def _named(keys: Mapping[str, str]) -> _Schema:
    """A mapping from names to declarations with these keys."""
    shapes: dict[str, _Schema] = {
        "values": {"type": ["array", "string"], "minItems": 1},
        "fields": {"type": "array", "items": _TEXT, "minItems": 1},
        "value": {"type": ["array", "string", "number", "boolean"]},
    }
    required = [key for key in keys if key != "python_module"]
    return {
        "type": "object",
        "additionalProperties": _described(keys, shapes) | {"required": required},
    }


def _described(keys: Mapping[str, str], shapes: Mapping[str, Mapping[str, object]]) -> _Schema:
    """A mapping with these keys. Those without a shape hold text."""
    return _mapping(
        {key: {"description": text, **shapes.get(key, _TEXT)} for key, text in keys.items()}
    )


def _mapping(properties: Mapping[str, object]) -> _Schema:
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _words(known: Iterable[str]) -> _Schema:
    """A list of known words, or one text with commas between them."""
    words = list(known)
    any_word = "|".join(words)
    return {
        "anyOf": [
            {"enum": words},
            {"type": "array", "items": {"enum": words}, "minItems": 1},
            {"type": "string", "pattern": f"^({any_word})( *, *({any_word}))+$"},
        ]
    }
