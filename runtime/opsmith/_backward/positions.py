"""The gradients of operators that pick, place or reorder elements."""

from math import prod
from typing import Any

from .._ops import Tensor, arange, ones_like, where, zeros_like
from .changes import Gradient, added_to_zeros, changed
from .elements import Operand, conj

Ints = tuple[int, ...]
Subscripts = tuple[Any, ...]


def _numbered(shape: Ints, like: Tensor) -> Tensor:
    return arange(prod(shape), device=like.device).view(shape)


def _may_repeat(index: Subscripts) -> bool:
    arrays = (item for item in index if isinstance(item, Tensor))
    return any(array.ndim and array.dtype.name != "bool" for array in arrays)


def _corner(tensor: Tensor, shape: Ints) -> Tensor:
    return tensor[tuple(map(slice, shape[: tensor.ndim]))]


def with_rank(grad: Tensor, shape: Ints) -> Tensor:
    """An assigned value may have more dimensions than its target, each of length 1."""
    return grad[(None,) * (len(shape) - grad.ndim)] if len(shape) > grad.ndim else grad


def padded(grad: Tensor, shape: Ints) -> Tensor:
    if grad.shape == shape:
        return grad
    whole = grad.new_zeros(shape)
    if grad.numel():
        corner = _corner(whole, grad.shape or (1,))
        corner.copy_(grad.reshape(corner.shape))
    return whole


def of_part(grad: Tensor, shape: Ints, view: str, *arguments: object) -> Gradient:
    """`view` names the method that took the part."""

    def add(whole: Tensor) -> Tensor:
        getattr(whole, view)(*arguments).add_(grad)
        return whole

    return added_to_zeros(grad, shape, add)


def of_subscript(grad: Tensor, shape: Ints, index: Subscripts) -> Gradient:
    if _may_repeat(index):
        whole = grad.new_zeros(shape)
        whole.view(-1).scatter_add_(0, _numbered(shape, grad)[index].flatten(), grad.flatten())
        return whole
    if not any(isinstance(item, Tensor) for item in index):
        return of_part(grad, shape, "__getitem__", index)

    def add(whole: Tensor) -> Tensor:
        whole[index] = whole[index] + grad
        return whole

    return added_to_zeros(grad, shape, add)


def of_overwritten(grad: Tensor, index: Subscripts) -> Gradient:
    def clear(rest: Tensor) -> Tensor:
        rest[index] = 0
        return rest

    return changed(grad, clear)


def of_assigned(grad: Tensor, index: Subscripts, shape: Ints) -> Tensor:
    """Of several values for one position, only the one that stays has a gradient."""
    # A view would keep `of_overwritten` from working in place.
    picked = grad[index].clone()
    if _may_repeat(index):
        numbers = _numbered(picked.shape, grad)
        stayed = numbers.new_empty(grad.shape)
        stayed[index] = numbers
        picked = where(stayed[index] == numbers, picked, 0)
    return with_rank(picked, shape)


def of_selected(grad: Tensor, shape: Ints, dim: int, index: Tensor) -> Tensor:
    if not shape:
        return grad.sum()
    along = [-1 if each == dim % len(shape) else 1 for each in range(len(shape))]
    return grad.new_zeros(shape).scatter_add(dim, index.reshape(along).expand(grad.shape), grad)


def of_picks(grad: Tensor, shape: Ints, dim: int, indices: Tensor, keepdim: bool) -> Tensor:
    if shape and not keepdim:
        grad, indices = grad.unsqueeze(dim), indices.unsqueeze(dim)
    return grad.new_zeros(shape).scatter_add(dim, indices, grad)


def of_scatter_target(
    grad: Tensor, dim: int, index: Tensor, source: Operand, reduce: str | None
) -> Tensor:
    if reduce == "multiply":
        return grad.scatter(dim, index, conj(source), reduce="multiply")
    return grad if reduce else grad.scatter(dim, index, 0)


def of_scatter_source(
    grad: Tensor, target: Tensor, dim: int, index: Tensor, source: Tensor, reduce: str | None
) -> Tensor:
    if not index.numel():
        return zeros_like(source)
    picked = grad.gather(dim, index)
    if reduce == "multiply":
        factors = _corner(source, index.shape or (1,)).reshape(index.shape)
        picked = picked * _other_factors(target, dim, index, factors).conj()
    elif reduce is None:
        numbers = _numbered(index.shape, grad)
        stayed = numbers.new_zeros(grad.shape).scatter(dim, index, numbers)
        picked = where(stayed.gather(dim, index) == numbers, picked, 0)
    return padded(picked, source.shape)


def _other_factors(target: Tensor, dim: int, index: Tensor, factors: Tensor) -> Tensor:
    """For each factor, the product of the target and the others that go to the same position."""

    def sum_of_others(values: Tensor) -> Tensor:
        totals = values.new_zeros(target.shape).scatter_add(dim, index, values)
        return totals.gather(dim, index) - values

    is_zero = factors == 0
    safe = where(is_zero, 1, factors)
    rest = target.scatter(dim, index, safe, reduce="multiply").gather(dim, index) / safe
    zeros = sum_of_others(where(is_zero, ones_like(index), 0))
    # A lone zero stays a factor, for the sake of the second derivative.
    lone = where(zeros == 1, sum_of_others(where(is_zero, factors, 0)), 0)
    return rest * where(zeros == 0, 1, lone)


def of_cat(grad: Tensor, shapes: tuple[Ints, ...], dim: int) -> list[Tensor]:
    """An empty vector may stand among tensors of any shape."""
    if all(shape == (0,) for shape in shapes):
        return [grad] * len(shapes)
    parts = grad.split([0 if shape == (0,) else shape[dim] for shape in shapes], dim)
    return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]


def of_roll(grad: Tensor, shifts: Ints, dims: Ints) -> Tensor:
    return grad.roll([-shift for shift in shifts], dims)


def of_permutation(grad: Tensor, dims: Ints) -> Tensor:
    return grad.movedim(range(len(dims)), dims)
