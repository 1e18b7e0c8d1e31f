"""The gradients of products. `matmul` takes a vector as one row on the left, or one column."""

from .._ops import Tensor, cat, strided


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


def of_running_product(grad: Tensor, factors: Tensor, result: Tensor, dim: int) -> Tensor:
    """It divides by no factor, and so is exact where some are 0."""
    if not factors.ndim or not factors.size(dim):
        return grad
    sums, links, products = (each.movedim(dim, 0) for each in (grad, factors.conj(), result.conj()))
    # Each sum is its gradient plus the next factor times the next sum. A round doubles the reach.
    links, reach = links[1:], 1
    while reach < len(sums):
        sums = cat([sums[:-reach] + links * sums[reach:], sums[-reach:]])
        links = links[:-reach] * links[reach:]
        reach *= 2
    return cat([sums[:1], sums[1:] * products[:-1]]).movedim(0, dim)
