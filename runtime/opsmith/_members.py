"""The kernels of Tensor's members that deal with the graph."""

from __future__ import annotations

from . import _sparse
from ._ops import _C, Tensor, strided
from .autograd import Node, RemovableHandle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def grad_fn(tensor: Tensor) -> Node | None:
    native = _C._producer(tensor)
    return None if native is None else Node(native)


def is_leaf(tensor: Tensor) -> bool:
    return _C._producer(tensor) is None


def register_hook(tensor: Tensor, hook: Callable[[Tensor], Tensor | None]) -> RemovableHandle:
    hooks = _C._hooks(tensor)
    key = object()
    hooks[key] = hook
    return RemovableHandle(hooks, key)


def describe(tensor: Tensor) -> str:
    if tensor.layout is not strided:
        return _sparse.describe(tensor)
    text: str = _C._format(tensor)
    try:
        node = grad_fn(tensor)
    except RuntimeError:
        return f"{text[:-1]}, grad_fn=<outdated>)"
    if node:
        return f"{text[:-1]}, grad_fn={node})"
    return f"{text[:-1]}, requires_grad=True)" if _C._requires_grad(tensor) else text
