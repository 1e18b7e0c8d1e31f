"""The gradients of elementwise operators."""

from .._ops import Tensor, as_tensor, where, zeros_like

Operand = Tensor | complex


def conj(value: Operand) -> Operand:
    return value.conj() if isinstance(value, Tensor) else value.conjugate()


def scaled(grad: Tensor, factor: Operand) -> Tensor:
    if isinstance(factor, Tensor):
        return grad * factor.conj()
    return grad if factor == 1 else grad * factor.conjugate()


def divided(numerator: Tensor, denominator: Tensor) -> Tensor:
    """Zero where the denominator is, with no NaN in its own gradient."""
    is_zero = denominator == 0
    return where(is_zero, 0, numerator / where(is_zero, 1, denominator))


def direction(values: Tensor) -> Tensor:
    return divided(values, values.abs()) if values.is_complex() else values.sign()


def of_base(grad: Tensor, base: Tensor, exponent: Operand) -> Tensor:
    if not isinstance(exponent, Tensor):
        return scaled(grad, exponent * base ** (exponent - 1)) if exponent else zeros_like(grad)
    exponent = exponent.to(grad.dtype)
    is_constant = (exponent == 0) & (base == 0)
    return scaled(grad, exponent * where(is_constant, 1, base) ** (exponent - 1))


def of_exponent(grad: Tensor, base: Operand, exponent: Tensor, result: Tensor) -> Tensor:
    base = as_tensor(base, result.dtype, result.device)
    is_constant = (base == 0) & (exponent.real >= 0)
    return scaled(grad, result * where(is_constant, 1, base).log())


def of_extreme(grad: Tensor, loses: Tensor, ties: Tensor) -> Tensor:
    return where(loses, 0, where(ties, grad / 2, grad))


def of_clamped(
    grad: Tensor, values: Tensor, low: Tensor | float | None, high: Tensor | float | None
) -> Tensor:
    if low is not None:
        grad = where(values >= low, grad, 0)
    return grad if high is None else where(values <= high, grad, 0)
