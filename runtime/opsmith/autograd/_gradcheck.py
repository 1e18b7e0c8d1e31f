"""Holds gradients against finite differences."""

from __future__ import annotations

from .._modes import enable_grad
from .._ops import Tensor, cat, complex128, float64, stack, zeros_like
from ._passes import grad

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any


class GradcheckError(RuntimeError):
    """A gradient is not what finite differences give."""


def gradcheck(
    func: Callable[..., Any],
    inputs: Tensor | Sequence[object],
    *,
    eps: float = 1e-6,
    atol: float = 1e-5,
    rtol: float = 1e-3,
    raise_exception: bool = True,
) -> bool:
    """Compare every element of a function's Jacobian with central differences.

    The real and imaginary parts of a complex number are checked apart. The function gets copies,
    so the inputs and their ``grad`` stay as they are.

    Args:
        func: Gives a tensor or a sequence. Its floating-point and complex tensors are checked.
        inputs: Its arguments. Those that require grad must be ``float64`` or ``complex128``.
        eps: The step.
        atol: The difference that is allowed in any case.
        rtol: A further allowance, as a share of the numerical value.
        raise_exception: Whether a mismatch raises `GradcheckError`, or else gives False.

    Example:
        >>> x = opsmith.tensor([0.5, 2.0], dtype=opsmith.float64, requires_grad=True)
        >>> opsmith.autograd.gradcheck(opsmith.sin, x)
        True
    """
    given = [inputs] if isinstance(inputs, Tensor) else list(inputs)
    leaves = {i: v for i, v in enumerate(given) if isinstance(v, Tensor) and v.requires_grad}
    if not leaves:
        raise ValueError("gradcheck(): no input requires grad")
    for index, leaf in leaves.items():
        if leaf.dtype not in (float64, complex128):
            raise ValueError(f"gradcheck(): input {index} is {leaf.dtype}, which is too coarse")
    with enable_grad():
        for index, leaf in leaves.items():
            if problem := _compare(_partial(func, given, index), leaf, eps, atol, rtol):
                if raise_exception:
                    raise GradcheckError(f"the gradient by input {index} is wrong: {problem}")
                return False
    return True


def _reals(tensor: Tensor) -> Tensor:
    return (stack([tensor.real, tensor.imag], -1) if tensor.is_complex() else tensor).flatten()


def _partial(func: Callable[..., Any], given: list[Any], index: int) -> Callable[[Tensor], Tensor]:
    """The function of one input, with all its results in one real vector."""

    def call(value: Tensor) -> Tensor:
        arguments = [value if i == index else each for i, each in enumerate(given)]
        result = func(*(a.clone() if isinstance(a, Tensor) else a for a in arguments))
        results = result if isinstance(result, tuple | list) else [result]
        tensors = [each for each in results if isinstance(each, Tensor)]
        parts = [_reals(each) for each in tensors if each.is_floating_point() or each.is_complex()]
        if not parts:
            raise ValueError("gradcheck(): no result is a floating-point or complex tensor")
        return cat(parts)

    return call


def _compare(
    function: Callable[[Tensor], Tensor], leaf: Tensor, eps: float, atol: float, rtol: float
) -> str:
    point = leaf.detach().clone().requires_grad_()
    output = function(point)
    rows = [_reals(_gradient(output[row], point)) for row in range(len(output))]
    steps = (eps, eps * 1j) if leaf.is_complex() else (eps,)
    for column in range(leaf.numel() * len(steps) if rows else 0):
        element, part = divmod(column, len(steps))
        step = point.new_zeros(leaf.numel())
        step[element] = steps[part]
        step = step.view(leaf.shape)
        numerical = ((function(point + step) - function(point - step)) / (2 * eps)).detach()
        analytical = stack([row[column] for row in rows]).to(numerical.dtype)
        for row in (~analytical.isclose(numerical, rtol, atol)).nonzero():
            return (
                f"for element {element}{' (imaginary part)' * part} and real number {int(row)} of "
                f"the results it is {float(analytical[row])}, and not {float(numerical[row])}"
            )
    return ""


def _gradient(number: Tensor, point: Tensor) -> Tensor:
    if not number.requires_grad:
        return zeros_like(point)
    (found,) = grad(number, point, retain_graph=True, allow_unused=True)
    return zeros_like(point) if found is None else found
