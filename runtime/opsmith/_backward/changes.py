"""Gradients that differ from zeros, or from another gradient, only in a part."""

from collections.abc import Callable
from typing import NamedTuple

from .._ops import Tensor, is_grad_enabled


class Change(NamedTuple):
    """The engine calls `apply` on a tensor that nothing else can see, and goes on with its result.

    That tensor has the values of `start`. If that is None, `apply` must only add, and the tensor
    is the sum of the other gradients. `size` counts the elements that `apply` keeps alive.
    """

    start: Tensor | None
    apply: Callable[[Tensor], Tensor]
    size: int


Gradient = Tensor | Change


def added_to_zeros(
    grad: Tensor, shape: tuple[int, ...], add: Callable[[Tensor], Tensor]
) -> Gradient:
    """`add` puts `grad` in its place. A pass that is recorded changes no tensor but a new one."""
    return add(grad.new_zeros(shape)) if is_grad_enabled() else Change(None, add, grad.numel())


def changed(grad: Tensor, change: Callable[[Tensor], Tensor]) -> Gradient:
    return change(grad.clone()) if is_grad_enabled() else Change(grad.detach(), change, 0)
