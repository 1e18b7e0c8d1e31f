"""What a program can see of the recorded graph."""

from __future__ import annotations

from .._ops import _C, Tensor


class Node:
    """A recorded call, as `Tensor.grad_fn` gives it. Two that stand for one call are equal."""

    def __init__(self, native: object, /) -> None:
        self._native = native

    def name(self) -> str:
        """Give the name of the overload or the `Function` class, or ``"leaf"``."""
        return str(_C._node_name(self._native))

    @property
    def next_functions(self) -> tuple[tuple[Node, int], ...]:
        """For each input that requires grad, the call that made it and which result it was."""
        return tuple((Node(native), output) for native, output in _C._node_inputs(self._native))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self._native is other._native

    def __hash__(self) -> int:
        return id(self._native)

    def __repr__(self) -> str:
        return f"<{self.name()}>"


class RemovableHandle:
    """What `Tensor.register_hook` gives. As a context manager, it removes the hook on exit."""

    def __init__(self, hooks: dict[object, object], key: object, /) -> None:
        self._hooks = hooks
        self._key = key

    def remove(self) -> None:
        """Remove the hook, unless that has been done."""
        self._hooks.pop(self._key, None)

    def __enter__(self) -> RemovableHandle:
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()


def increment_version(tensor: Tensor) -> None:
    """Declare a write that no operator made, such as one through NumPy.

    A gradient that needs the earlier values is then an error, and not a wrong number.

    Args:
        tensor: Any tensor on the memory that was written to.
    """
    _C._increment_version(tensor)
