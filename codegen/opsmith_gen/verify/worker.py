"""The only process that imports the library. It answers each line of JSON with another.

It is run by its path, and imports nothing of the generator.
"""

import ast
import doctest
import inspect
import json
import math
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum
from functools import lru_cache, reduce
from importlib import import_module
from itertools import islice
from types import CodeType, GetSetDescriptorType, MemberDescriptorType, ModuleType
from typing import Any

import numpy as np

# Those of `sphinx.ext.doctest`, so that an example passes here if it does there.
_DOCTEST_FLAGS = doctest.ELLIPSIS | doctest.IGNORE_EXCEPTION_DETAIL | doctest.DONT_ACCEPT_TRUE_FOR_1
_PRELUDE = "prelude"
_ITEMS_SPELT = 64
_MOST_ELEMENTS = 1000

_namespace: dict[str, Any] = {"__name__": _PRELUDE}
_library: dict[str, ModuleType] = {}


def load(name: str, folder: str | None, prelude: str) -> dict[str, Any]:
    if folder:
        sys.path.insert(0, folder)
    package = _library[name] = import_module(name)
    if package.__file__ is None:
        raise ImportError(f"the folder {next(iter(package.__path__))} has no __init__.py")
    exec(prelude, _namespace)
    return {"file": package.__file__}


def require(modules: list[str]) -> dict[str, Any]:
    for module in modules:
        import_module(module)
    return {}


def call(source: str, variables: list[list[str]], target: str) -> dict[str, Any]:
    scope = {name: eval(_compiled(recipe), _namespace) for name, _, recipe in variables}
    code = compile(source, "<call>", "exec" if target else "eval")
    try:
        result = eval(code, _namespace, scope)
    except BaseException as error:
        # An error of both classes is one of a value, which a protocol must see as a TypeError.
        known = (c for c in (ValueError, TypeError, NotImplementedError) if isinstance(error, c))
        return {"error": next(known, type(error)).__name__, "message": _first_line(error)}
    result = scope[target] if target else result
    return {
        "type": _spelt(result, "{}"),
        "witness": _spelt(result, 'cast("{}", ...)'),
        "arrays": list(_arrays(result)),
    }


@lru_cache(maxsize=1024)
def _compiled(recipe: str) -> CodeType:
    return compile(recipe, "<argument>", "eval")


def _first_line(error: BaseException) -> str:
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
    if value is None:
        return "None"
    if isinstance(value, Iterator):
        return f"iter({_spelt(list(islice(value, _ITEMS_SPELT)), leaf)})"
    if isinstance(value, np.ndarray):
        return leaf.format(f"NDArray[np.{value.dtype.type.__name__}]")
    name = next(filter(None, map(_public_name, type(value).__mro__)))
    # An array's class may be private, and have the public one only as a virtual base.
    kinds = (each for each, class_ in _namespace["ARRAYS"].items() if isinstance(value, class_))
    return leaf.format(next(kinds, name) if name == "object" else name)


def _public_name(class_: type) -> str:
    """How the checkers' text can name a class. Empty if it cannot."""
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
    if root == _PRELUDE or (root == "builtins" and getattr(sys.modules[root], name, 0) is class_):
        return name
    root = "np" if root == "numpy" else root
    return f"{root}.{name}" if getattr(_namespace.get(root), name, None) is class_ else ""


def _arrays(value: Any) -> Iterator[tuple[list[int], str]]:
    if isinstance(value, tuple):
        for item in value:
            yield from _arrays(item)
    elif hasattr(value, "__dlpack__") and isinstance(getattr(value, "shape", None), tuple):
        yield list(value.shape), str(value.dtype).rpartition(".")[2]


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
        return {"role": "function", "error": _first_line(error)}
    return {
        "role": "function",
        "parameters": first
        + [
            (p.name, p.kind.name, None if p.default is p.empty else repr(p.default))
            for p in parameters
        ],
    }


class _Runner(doctest.DocTestRunner):
    """Keeps the first failure. Those after it often only follow from it."""

    def __init__(self) -> None:
        super().__init__(verbose=False, optionflags=_DOCTEST_FLAGS | doctest.FAIL_FAST)
        self.failure: dict[str, Any] = {}

    def report_failure(self, out: object, test: object, example: doctest.Example, got: str) -> None:
        self.failure = {"source": example.source, "wanted": example.want, "got": got}

    def report_unexpected_exception(
        self, out: object, test: object, example: doctest.Example, exc_info: Any
    ) -> None:
        error = exc_info[1]
        self.report_failure(out, test, example, f"{type(error).__name__}: {_first_line(error)}")


def example(text: str, modules: list[str]) -> dict[str, Any]:
    names = {"np": np, "__name__": "__main__"}
    exec(f"import {', '.join(modules)}", names)
    runner = _Runner()
    runner.run(doctest.DocTestParser().get_doctest(text, names, "example", None, None))
    return runner.failure


def calls_in(text: str, modules: list[str], module: str, path: str) -> dict[str, Any]:
    """The arguments of each call of a function that succeeds in an example."""
    *classes, name = path.split(".")
    owner, calls = reduce(getattr, classes, import_module(module)), []
    function, member = getattr(owner, name), vars(owner)[name]

    def record(*args: object, **kwargs: object) -> object:
        described = [list(map(_as_source, args)), {k: _as_source(v) for k, v in kwargs.items()}]
        result = function(*args, **kwargs)
        calls.append(described)
        return result

    # What stands in for a class keeps its static methods.
    stand_in: Any = staticmethod(record) if isinstance(member, staticmethod) else record
    if isinstance(function, type):
        vars(record).update(
            {key: getattr(function, key) for key in vars(function) if key[0] != "_"}
        )
    setattr(owner, name, stand_in)
    try:
        example(text, modules)
    finally:
        setattr(owner, name, member)
    return {"calls": calls}


def _as_source(value: Any) -> dict[str, Any] | None:
    """An array's shape, dtype and elements, or the source of a plain value. None for any other."""
    if hasattr(value, "__dlpack__") and 0 < math.prod(value.shape) <= _MOST_ELEMENTS:
        ((shape, dtype),) = _arrays(value)
        source = re.sub(r"\b(nan|inf)\b", r"np.\1", repr(value.tolist()))
        return {"source": source, "shape": shape, "dtype": dtype}
    with suppress(ValueError, SyntaxError):
        ast.literal_eval(repr(value))
        return {"source": ascii(value)} if type(value).__module__ == "builtins" else None
    return None


_ACTIONS: list[Callable[..., dict[str, Any]]] = [load, require, call, describe, example, calls_in]


def main() -> None:
    # Kernels may print or read, so the conversation moves off the standard streams.
    requests = os.fdopen(os.dup(0), encoding="ascii")
    replies = os.fdopen(os.dup(1), "w", encoding="ascii")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    warnings.simplefilter("ignore")
    actions = {action.__name__: action for action in _ACTIONS}
    for line in requests:
        action, arguments = json.loads(line)
        try:
            reply = actions[action](**arguments)
        except Exception as error:
            reply = {"trouble": f"{type(error).__name__}: {_first_line(error)}"}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
