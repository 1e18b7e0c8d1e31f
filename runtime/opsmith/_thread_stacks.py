"""What a context manager must restore, of a setting that each thread has for itself."""

from __future__ import annotations

from _thread import get_ident

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    _T = TypeVar("_T")


class ThreadStacks(dict[int, "list[_T]"]):
    """A stack for each thread, since threads may share one context manager."""

    def push(self, value: _T) -> None:
        self.setdefault(get_ident(), []).append(value)

    def pop_top(self) -> _T:
        # A generator's block may end on another thread than it began on.
        thread = get_ident() if get_ident() in self else [*self][-1]
        value = self[thread].pop()
        if not self[thread]:
            del self[thread]
        return value
