"""The kernels of the special methods that deal in Python's own objects."""

from __future__ import annotations

from ._ops import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from numpy import generic
    from numpy.typing import NDArray


def iterate(tensor: Tensor) -> Iterator[Tensor]:
    return (tensor[index] for index in range(len(tensor)))


def to_index(tensor: Tensor) -> int:
    if tensor.ndim or type(value := tensor.item()) is not int:
        raise ValueError("only an integer tensor without dimensions is an index")
    return value


def to_complex(tensor: Tensor) -> complex:
    return complex(tensor.item())


def format_tensor(tensor: Tensor, specification: str) -> str:
    if tensor.ndim == 0:
        return format(tensor.item(), specification)
    if specification:
        raise ValueError(f"the format {specification!r} needs a tensor without dimensions")
    return str(tensor)


def to_array(tensor: Tensor, dtype: Any, copy: bool | None) -> NDArray[generic]:
    import numpy as np

    array = tensor.numpy()
    try:
        return np.array(array, dtype, copy=copy)
    except TypeError as error:
        raise ValueError(f"Tensor.__array__(): argument 'dtype': {error}") from None
