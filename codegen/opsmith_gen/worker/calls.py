"""Imports the library, runs calls, and spells the types of their results."""

import os
import sys
from collections.abc import Iterator
from functools import lru_cache
from importlib import import_module
from itertools import islice
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from .isolation import limit

_PRELUDE = "prelude"
_ITEMS_SPELT = 64

_namespace: dict[str, Any] = {"__name__": _PRELUDE}
_library: dict[str, ModuleType] = {}
_paths: dict[type, str] = {}


class _Read(list[object]):
    """The first items of an iterator."""


def load(name: str, folder: str | None, prelude: str, memory: int) -> dict[str, Any]:
    if folder:
        sys.path.insert(0, folder)
    sys.path[:] = map(os.path.abspath, sys.path)
    package = _library[name] = import_module(name)
    if package.__file__ is None:
        raise ImportError(f"the folder {next(iter(package.__path__))} has no __init__.py")
    exec(prelude, _namespace)
    if memory:
        limit(memory)
    return {"file": package.__file__}


def name_classes(paths: dict[type, str]) -> None:
    """Say how the stubs name classes, whatever their `__module__` is."""
    _paths.update(paths)


def require(modules: list[str]) -> dict[str, Any]:
    for module in modules:
        import_module(module)
    return {}


def call(source: str, variables: list[list[str]], target: str) -> dict[str, Any]:
    scope = make(variables)
    try:
        result = evaluate(source, scope, target)
        if result is NotImplemented:
            raise TypeError("it returns NotImplemented")
        # An iterator may fail only when it is read.
        if isinstance(result, Iterator) and type(result) not in _paths:
            result = _Read(islice(result, _ITEMS_SPELT))
    except BaseException as error:
        return failure(error)
    return {
        "type": _spelt(result, "{}"),
        "witness": _spelt(result, 'cast("{}", ...)'),
        "arrays": list(map(shape_and_dtype, arrays_in(result))),
    }


def make(variables: list[list[str]]) -> dict[str, Any]:
    return {name: eval(_compiled(recipe, "eval"), _namespace) for name, _, recipe in variables}


def evaluate(source: str, scope: dict[str, Any], target: str = "") -> Any:
    """The value of an expression, or that of `target` after an assignment."""
    result = eval(_compiled(source, "exec" if target else "eval"), _namespace, scope)
    return scope[target] if target else result


def failure(error: BaseException) -> dict[str, Any]:
    # An error of both classes is one of a value, which a protocol must see as a TypeError.
    known = (c for c in (ValueError, TypeError, NotImplementedError) if isinstance(error, c))
    return {"error": next(known, type(error)).__name__, "message": first_line(error)}


@lru_cache(maxsize=1024)
def _compiled(source: str, mode: str) -> CodeType:
    code: CodeType = compile(source, "<call>", mode)
    return code


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0]


def _spelt(value: object, leaf: str) -> str:
    """The value with each innermost item replaced by its class, within the pattern `leaf`."""
    is_named = isinstance(value, tuple) and hasattr(value, "_fields")
    if isinstance(value, tuple | list) and (is_named or type(value) in (tuple, list)):
        items = [_spelt(item, leaf) for item in value]
        if isinstance(value, list):
            return f"[{', '.join(dict.fromkeys(items))}]"
        items[_ITEMS_SPELT:] = dict.fromkeys(items[_ITEMS_SPELT:])
        if is_named and (name := _public_name(type(value))):
            return f"{name}({', '.join(items)})"
        return f"({', '.join(items)}{',' * (len(items) == 1)})"
    if type(value) is set and value:
        return f"{{{_spelt(list(value), leaf)[1:-1]}}}"
    if type(value) is dict:
        pairs = (f"{_spelt(key, leaf)}: {_spelt(item, leaf)}" for key, item in value.items())
        return f"{{{', '.join(dict.fromkeys(pairs))}}}"
    if value is None:
        return "None"
    if isinstance(value, _Read):
        return f"iter({_spelt(list(value), leaf)})"
    if isinstance(value, np.ndarray):
        return leaf.format(f"NDArray[np.{value.dtype.type.__name__}]")
    name = next(filter(None, map(_public_name, type(value).__mro__)))
    # An array's class may be private, and have the public one only as a virtual base.
    kinds = (each for each, class_ in _namespace["ARRAYS"].items() if isinstance(value, class_))
    return leaf.format(next(kinds, name) if name == "object" else name)


def _public_name(class_: type) -> str:
    """How the checkers' text can name a class. Empty if it cannot."""
    if class_ in _paths:
        return _paths[class_]
    root, name = class_.__module__.partition(".")[0], class_.__name__
    for package in _library:
        if f"{class_.__module__}.".startswith(f"{package}."):
            homes = (
                each for each in (package, class_.__module__) if "._" not in each[len(package) :]
            )
            return next(
                (
                    f"{each}.{name}"
                    for each in homes
                    if getattr(sys.modules[each], name, None) is class_
                ),
                "",
            )
    if (root, name) == ("builtins", "PyCapsule"):
        return "CapsuleType"
    if class_ is ModuleType:
        return "types.ModuleType"
    if root == _PRELUDE or (root == "builtins" and getattr(sys.modules[root], name, 0) is class_):
        return name
    root = "np" if root == "numpy" else root
    return f"{root}.{name}" if getattr(_namespace.get(root), name, None) is class_ else ""


def arrays_in(value: Any) -> Iterator[Any]:
    if isinstance(value, tuple):
        for item in value:
            yield from arrays_in(item)
    elif hasattr(value, "__dlpack__") and isinstance(getattr(value, "shape", None), tuple):
        yield value


def shape_and_dtype(array: Any) -> tuple[list[int], str]:
    return list(array.shape), str(array.dtype).rpartition(".")[2]
