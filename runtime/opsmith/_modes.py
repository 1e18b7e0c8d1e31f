"""Turns the recording of calls off and on, for one thread."""

from __future__ import annotations

from ._ops import _C
from ._thread_stacks import ThreadStacks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import ParamSpec, TypeVar

    _P = ParamSpec("_P")
    _R = TypeVar("_R")


class _Mode:
    _records: bool

    def __init__(self) -> None:
        self._earlier: ThreadStacks[bool] = ThreadStacks()

    def __enter__(self) -> None:
        self._earlier.push(_C._set_recording(self._records))

    def __exit__(self, *exception: object) -> None:
        _C._set_recording(self._earlier.pop_top())

    def __call__(self, function: Callable[_P, _R]) -> Callable[_P, _R]:
        import functools
        import inspect

        tests = inspect.isgeneratorfunction, inspect.iscoroutinefunction, inspect.isasyncgenfunction
        if any(test(function) for test in tests):
            raise ValueError("the function's body runs after its call; use a 'with' inside it")

        @functools.wraps(function)
        def wrapped(*args: _P.args, **kwargs: _P.kwargs) -> _R:
            with type(self)():
                return function(*args, **kwargs)

        return wrapped


class no_grad(_Mode):
    """A context manager, or a decorator, under which this thread records no calls.

    Example:
        >>> x = opsmith.ones(1, requires_grad=True)
        >>> with opsmith.no_grad():
        ...     x -= 0.5
        >>> x
        tensor([0.5000], requires_grad=True)
    """

    _records = False


class enable_grad(_Mode):
    """A context manager, or a decorator, that undoes an enclosing `no_grad`."""

    _records = True
