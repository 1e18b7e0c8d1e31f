"""Tools that work on tensors as Python objects, and not on their elements."""

from . import _ops

__all__ = ["swap_tensors"]


def swap_tensors(a: _ops.Tensor, b: _ops.Tensor) -> None:
    """Exchange everything that two tensors hold, and leave each object where it is.

    The data, the class, the ``__dict__`` and the slots change sides. Every reference, weak ones
    included, keeps its object, and so sees the other's contents. A view or an exported array
    keeps the data that it had.

    Args:
        a: One tensor, of any subclass.
        b: The other tensor.

    Raises:
        RuntimeError: The classes have different slots. Nothing has changed then.

    Example:
        >>> a, b = opsmith.zeros(2), opsmith.ones(3)
        >>> held = [a]
        >>> opsmith.utils.swap_tensors(a, b)
        >>> held[0]
        tensor([1., 1., 1.])
    """
    _ops._C._swap_tensors(a, b)
