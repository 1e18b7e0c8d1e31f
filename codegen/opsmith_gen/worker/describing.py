"""Says what a module or a class holds."""

import inspect
from enum import Enum
from importlib import import_module
from types import GetSetDescriptorType, MemberDescriptorType
from typing import Any

from .calls import first_line


def describe(module: str, class_: str) -> dict[str, Any]:
    """The names in a module or in one of its classes, and the parameters of each function."""
    owner = import_module(module)
    if class_ and not hasattr(owner, class_):
        return {"names": {}, "exports": []}
    members = vars(getattr(owner, class_) if class_ else owner)
    native = [n for n, m in members.items() if inspect.ismethoddescriptor(m) or _is_property(m)]
    slots = {n for n, m in members.items() if isinstance(m, type(object.__init__))}
    names = {name: _description(member) for name, member in members.items()}
    if class_ and issubclass(declared := getattr(owner, class_), Enum):
        native = list(declared.__members__)
        names = {name: _description(0) for name in native}
    elif class_ and "__init__" in slots and declared.__text_signature__:
        # The class has the signature of a native constructor.
        names["__init__"] = _parameters(declared, [("self", "POSITIONAL_ONLY", None)])
    return {
        "names": names,
        "digest": getattr(members.get("_C"), "_digest", None),
        "exports": sorted(set(native) - slots - {"__dict__"}) if class_ else members.get("__all__"),
    }


def _is_property(member: object) -> bool:
    return isinstance(member, property | GetSetDescriptorType | MemberDescriptorType)


def _description(member: Any) -> dict[str, Any]:
    if not inspect.isroutine(member):
        return {"role": "property" if _is_property(member) else "value"}
    return _parameters(member, [])


def _parameters(function: Any, first: list[tuple[str, str, str | None]]) -> dict[str, Any]:
    try:
        parameters = inspect.signature(function).parameters.values()
    except (ValueError, TypeError) as error:
        return {"role": "function", "error": first_line(error)}
    return {
        "role": "function",
        "parameters": first
        + [
            (p.name, p.kind.name, None if p.default is p.empty else repr(p.default))
            for p in parameters
        ],
    }
