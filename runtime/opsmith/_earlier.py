"""The name by which 0.1.0's pickles of context managers, such as `no_grad()`, find this class."""

from ._thread_stacks import ThreadStacks as Earlier

__all__ = ["Earlier"]
