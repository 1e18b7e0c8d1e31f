"""Runs the examples of a doc, and records the calls in them."""

import ast
import doctest
import math
import re
from contextlib import suppress
from functools import reduce
from importlib import import_module
from typing import Any

import numpy as np

from .calls import first_line, shape_and_dtype

# Those of `sphinx.ext.doctest`, so that an example passes here if it does there.
_DOCTEST_FLAGS = doctest.ELLIPSIS | doctest.IGNORE_EXCEPTION_DETAIL | doctest.DONT_ACCEPT_TRUE_FOR_1
_MOST_ELEMENTS = 1000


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
        self.report_failure(out, test, example, f"{type(error).__name__}: {first_line(error)}")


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
        shape, dtype = shape_and_dtype(value)
        source = re.sub(r"\b(nan|inf)\b", r"np.\1", repr(value.tolist()))
        return {"source": source, "shape": shape, "dtype": dtype}
    with suppress(ValueError, SyntaxError):
        ast.literal_eval(repr(value))
        return {"source": ascii(value)} if type(value).__module__ == "builtins" else None
    return None
