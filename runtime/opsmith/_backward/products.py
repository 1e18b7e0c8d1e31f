"""The gradients of `matmul`, which takes a vector as one row on the left, or one column."""

from .._ops import Tensor, strided


def of_left_factor(grad: Tensor, ndim: int, right: Tensor) -> Tensor:
    if right.ndim == 1:
        return grad.unsqueeze(-1) * right.conj()
    adjoint = right.conj().transpose(-1, -2)
    return (grad.unsqueeze(-2) @ adjoint).squeeze(-2) if ndim == 1 else grad @ adjoint


def of_right_factor(grad: Tensor, left: Tensor, ndim: int) -> Tensor:
    if left.ndim == 1:
        return grad * left.conj() if ndim == 1 else left.conj().unsqueeze(-1) * grad.unsqueeze(-2)
    if left.ndim > 2 and ndim == 1 and left.layout is not strided:
        return (grad.unsqueeze(-2) @ left.conj()).squeeze(-2)
    if left.ndim > 2 and ndim <= 2 and left.layout is strided:
        # One product, and not one for each matrix of the batch.
        grad, left = grad.flatten(0, left.ndim - 2), left.flatten(0, -2)
    adjoint = left.conj().transpose(-1, -2)
    return adjoint @ grad
