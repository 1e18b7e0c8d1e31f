"""The rows of `module.cpp`: what the native module exports, with its docstrings."""

from collections.abc import Mapping
from typing import NamedTuple

from ..model.declared import OwnType
from ..model.library import Operator
from ..signatures.api import Api, Function
from ..signatures.common import common_signature
from .kernels import Kernel
from .prose import help_text, type_text

# Python tells by their TypeError that an object does not support a protocol.
_PROTOCOLS = {
    *("__len__", "__length_hint__", "__iter__", "__reversed__", "__hash__", "__index__"),
    *("__int__", "__float__", "__complex__", "__format__", "__array__"),
}


class Export(NamedTuple):
    """`dispatch` is the function of `csrc/kit/bind/module.h` that takes its calls."""

    function: Function
    doc: str
    dispatch: str


class ClassRow(NamedTuple):
    module: str
    name: str
    doc: str
    constructor: Function | None
    keeps_arrays: bool


def exports(api: Api) -> list[Export]:
    return [Export(function, _doc(function), _dispatch(api, function)) for function in api.native]


def classes(api: Api, kernels: Mapping[Operator, Kernel]) -> list[ClassRow]:
    keepers = {
        effect.type.base
        for operator, kernel in kernels.items()
        if not kernel.sees_only_views
        for effect in operator.schema.effects
    }
    return [
        _class(api, each, each.declared.name in keepers) for each in api.library.types_of("class")
    ]


def _class(api: Api, own: OwnType, keeps_arrays: bool) -> ClassRow:
    name, doc = own.declared.name, type_text(own)
    constructor = next((f for f in api.members[name] if f.role == "constructor"), None)
    if constructor:
        signature = ", ".join(common_signature(constructor))
        doc = f"{name}({signature})\n--\n\n{doc}\n\n{help_text(constructor)}"
    return ClassRow(own.declared.module, name, doc, constructor, keeps_arrays)


def _dispatch(api: Api, function: Function) -> str:
    if function.is_member and not function.is_of_tensor:
        return "call_for_iterator" if function.signatures[0].iterates else "call_member"
    if function.is_member and function.name in _PROTOCOLS:
        return "call_protocol"
    return "try_shortcut" if api.library.has_own_tensor else "parse_and_call"


def _doc(function: Function) -> str:
    """The docstring, led by the text signature that CPython takes from it."""
    text = help_text(function)
    if function.role == "property":
        return text
    parts = common_signature(function)
    if function.role not in ("function", "static"):
        parts = ["$self", *parts] if "/" in parts else ["$self", "/", *parts]
    return f"{function.name}({', '.join(parts)})\n--\n\n{text}"
