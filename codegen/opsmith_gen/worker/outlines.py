"""Says what a module holds that Opsmith did not generate."""

import inspect
import math
import sys
from functools import reduce
from importlib import import_module
from types import ModuleType
from typing import Any

from .calls import first_line, name_classes

_CONSTANTS = (bool, int, float, str)


def lookup(path: str) -> Any:
    root, *rest = path.split(".")
    return reduce(getattr, rest, sys.modules[root])


def survey(modules: list[str], classes: list[str]) -> dict[str, Any]:
    """The names of each module and class, and which of them it should have in a stub."""
    found: dict[str, Any] = {}
    for path in [*modules, *classes]:
        try:
            owner = import_module(path) if path in modules else lookup(path)
        except Exception as error:
            found[path] = {"error": f"{type(error).__name__}: {first_line(error)}"}
            continue
        own = [n for n, member in vars(owner).items() if n[:1] != "_" and _is_own(member, owner)]
        found[path] = {"all": [*dir(owner), *getattr(owner, "__members__", ())], "own": own}
    name_classes({lookup(path): path for path in classes if "error" not in found[path]})
    return found


def _is_own(member: Any, owner: Any) -> bool:
    if not isinstance(owner, ModuleType):
        return True
    home = str(getattr(member, "__module__", ""))
    return callable(member) and home.partition(".")[0] == owner.__name__.partition(".")[0]


def outline(name: str) -> dict[str, Any]:
    """Each module at or below `name`, with the docstring of all that it holds."""
    found: dict[str, Any] = {}
    homes: dict[int, str] = {}
    pending = [(name, import_module(name))]
    for path, module in pending:
        members = {}
        for key, value in vars(module).items():
            is_inner = isinstance(value, ModuleType) and value.__name__.startswith(f"{name}.")
            if is_inner and all(value is not each for _, each in pending):
                pending.append((value.__name__, value))
            elif key.startswith("_") or not (callable(value) or type(value) in _CONSTANTS):
                continue
            elif callable(value) and homes.setdefault(id(value), path) != path:
                members[key] = {"role": "import", "module": homes[id(value)]}
            elif not callable(value) or _is_native(value) or _is_own(value, module):
                members[key] = _item(value)
        found[path] = {"doc": module.__doc__ or "", "members": members}
    return found


def _is_native(value: Any) -> bool:
    home = getattr(value, "__module__", None) or ""
    return home.partition(".")[0] not in (
        *sys.stdlib_module_names,
        "numpy",
    ) and not inspect.isfunction(value)


def _item(value: Any) -> dict[str, Any]:
    doc = getattr(value, "__func__", value).__doc__
    doc = doc if isinstance(doc, str) else ""
    if type(value) in _CONSTANTS:
        is_plain = not isinstance(value, float) or math.isfinite(value)
        return {
            "role": "constant",
            "type": type(value).__name__,
            "source": ascii(value) if is_plain else "...",
        }
    if isinstance(value, property):
        getter, setter = (each and (each.__doc__ or "") for each in (value.fget, value.fset))
        return {
            "role": "property",
            "doc": getter,
            "setter": setter,
            "text": "" if " -> " in doc else doc,
        }
    if not isinstance(value, type):
        is_static = isinstance(value, staticmethod) or not hasattr(value, "__get__")
        return {"role": "static" if is_static else "function", "doc": doc}
    if hasattr(value, "__members__"):
        return {
            "role": "enum",
            "doc": doc.partition("Members:")[0].strip(),
            "words": list(value.__members__),
        }
    root = value.__module__.partition(".")[0]
    bases = [b for b in value.__bases__ if b.__module__.partition(".")[0] == root]
    members = {
        key: _item(member)
        for key, member in vars(value).items()
        if (key[:1] != "_" or key.endswith("__")) and _is_member(member)
    }
    names = [f"{base.__module__}.{base.__qualname__}" for base in bases]
    return {"role": "class", "doc": doc, "bases": names, "members": members}


def _is_member(member: object) -> bool:
    is_slot = isinstance(member, type(object.__init__))
    return not is_slot and (callable(member) or isinstance(member, property))


def schemas(namespace: str) -> dict[str, Any]:
    """Each operator that torch has in a namespace, with the devices of its kernels."""
    native = import_module("torch")._C
    names = (n for n in native._dispatch_get_all_op_names() if n.startswith(f"{namespace}::"))
    found = {}
    for name in sorted(names):
        schema = native._get_schema(*name.partition(".")[::2])
        keys = ("CPU", "CUDA")
        found[str(schema)] = [
            k for k in keys if native._dispatch_has_kernel_for_dispatch_key(name, k)
        ]
    return {"schemas": found}
