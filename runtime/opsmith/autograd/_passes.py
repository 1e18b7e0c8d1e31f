"""The two ways to start a backward pass."""

from __future__ import annotations

from .._ops import _C, Tensor, ones_like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Literal, overload

    _Tensors = Tensor | Sequence[Tensor]
    _Gradients = Tensor | Sequence[Tensor | None] | None


def backward(
    tensors: _Tensors,
    grad_tensors: _Gradients = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    inputs: _Tensors | None = None,
) -> None:
    """Add the gradient of the sum of some tensors to the ``grad`` of each leaf.

    Args:
        tensors: The results to start from.
        grad_tensors: The gradient of each. None means 1, for a real tensor with one element.
        retain_graph: Keeps the saved tensors for another pass. None means ``create_graph``.
        create_graph: Records the pass, so that the gradients have gradients.
        inputs: The only tensors whose ``grad`` is added to. None means every leaf.

    Example:
        >>> x = opsmith.ones(1, requires_grad=True)
        >>> opsmith.autograd.backward([x * 2, x * 3])
        >>> x.grad
        tensor([5.])
    """
    targets = () if inputs is None else _targets(inputs)
    _run(tensors, grad_tensors, targets, retain_graph, create_graph, True)


if TYPE_CHECKING:

    @overload
    def grad(
        outputs: _Tensors,
        inputs: _Tensors,
        grad_outputs: _Gradients = None,
        retain_graph: bool | None = None,
        create_graph: bool = False,
        *,
        allow_unused: Literal[False] = False,
    ) -> tuple[Tensor, ...]: ...
    @overload
    def grad(
        outputs: _Tensors,
        inputs: _Tensors,
        grad_outputs: _Gradients = None,
        retain_graph: bool | None = None,
        create_graph: bool = False,
        *,
        allow_unused: bool,
    ) -> tuple[Tensor | None, ...]: ...


def grad(
    outputs: _Tensors,
    inputs: _Tensors,
    grad_outputs: _Gradients = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    *,
    allow_unused: bool = False,
) -> tuple[Tensor | None, ...]:
    """Give the gradient of the sum of some tensors by each input, and change no ``grad``.

    Args:
        outputs: The results to start from.
        inputs: Tensors that require grad, leaves or not.
        grad_outputs: The gradient of each output. None means 1, for a real one with one element.
        retain_graph: Keeps the saved tensors for another pass. None means ``create_graph``.
        create_graph: Records the pass, so that the gradients have gradients.
        allow_unused: Gives None for an input that no output depends on, in place of an error.

    Example:
        >>> x = opsmith.tensor(2.0, requires_grad=True)
        >>> (slope,) = opsmith.autograd.grad(x**3, x, create_graph=True)
        >>> opsmith.autograd.grad(slope, x)
        (tensor(12.),)
    """
    found = _run(outputs, grad_outputs, _targets(inputs), retain_graph, create_graph, False)
    for index, gradient in enumerate(() if allow_unused else found):
        if gradient is None:
            raise RuntimeError(f"no output depends on input {index}; pass allow_unused=True")
    return found


def _several(value: object) -> tuple[Any, ...]:
    items: Any = value
    return (value,) if isinstance(value, Tensor) else tuple(items)


def _targets(inputs: _Tensors) -> tuple[Tensor, ...]:
    targets = _several(inputs)
    if not targets:
        raise ValueError("'inputs' is empty")
    return targets


def _run(
    tensors: _Tensors,
    gradients: _Gradients,
    targets: tuple[Tensor, ...],
    retains: bool | None,
    creates: bool,
    keeps: bool,
) -> tuple[Tensor | None, ...]:
    outputs = _several(tensors)
    given = (None,) * len(outputs) if gradients is None else _several(gradients)
    if len(given) != len(outputs):
        raise ValueError(f"there are {len(given)} gradients for {len(outputs)} outputs")
    seeds = tuple(map(_seed, outputs, given))
    retains = creates if retains is None else retains
    return tuple(_C._backward(outputs, seeds, targets, retains, creates, keeps))


def _seed(output: Tensor, given: Tensor | None) -> Tensor | None:
    if given is not None or not _C._requires_grad(output):
        return given
    if output.numel() != 1 or output.is_complex():
        raise ValueError(
            f"only a real tensor with one element has a gradient by default, and this one is "
            f"{output.dtype.name} with the shape {list(output.shape)}; pass a gradient"
        )
    return ones_like(output)
