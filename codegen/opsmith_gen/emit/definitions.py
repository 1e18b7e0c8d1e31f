"""Emits the package `_declared`: the enums, structs and constants, which are written in Python."""

import re

from .. import modules
from ..model.declared import NamedValue
from ..model.schema import Constant, Type, Value
from ..signatures.api import Api, Signature, source_of
from ..signatures.spelling import parameter_list
from . import kit
from .prose import type_text
from .render import render


def emit(api: Api) -> dict[str, str]:
    library = api.library
    structs = [
        (own, api.members[own.declared.name][0].signatures[0]) for own in library.types_of("struct")
    ]
    if not (structs or library.types_of("enum") or library.constants):
        return {}
    text = render(
        "package/declared.py.j2",
        enums=library.types_of("enum"),
        structs=[(own, _parameters(s), _assignments(s)) for own, s in structs],
        constants={each.key: _source(each) for each in library.constants},
        has_dtypes=any(isinstance(each.value, Constant) for each in library.constants),
        type_text=type_text,
    )
    copies = kit.copies("declared", into=modules.DECLARED) if structs else {}
    return copies | {f"{modules.DECLARED}/__init__.py": text}


def _parameters(constructor: Signature) -> list[str]:
    defaults = ["..." if p.defaults_to_struct else p.default for p in constructor.parameters]
    return parameter_list(constructor, ["_Any"] * len(defaults), defaults)


def _assignments(constructor: Signature) -> dict[str, str]:
    """The value of each field. A default struct is made anew, by a name that no field hides."""
    return {
        p.name: re.sub(r"(\w+)\(", r'_NAMES["\1"](', p.default)
        + f" if {p.name} is ... else {p.name}"
        if p.defaults_to_struct and p.default
        else p.name
        for p in constructor.parameters
    }


def _source(constant: NamedValue) -> str:
    def spell(value: Value, type_: Type) -> str:
        if type_.element and isinstance(value, tuple):
            return f"({''.join(f'{spell(item, type_.element)}, ' for item in value).rstrip()})"
        if value != value:
            return "1e999 - 1e999"  # NaN. A constant may hide the name `float`.
        if isinstance(value, Constant):
            return f"_types.dtype.{value.name}"
        return f"{type_.name}({value!a})" if type_.declared else source_of(value)

    return spell(constant.value, constant.type)
