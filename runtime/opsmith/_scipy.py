"""Exchange with SciPy, which nothing else imports.

SciPy's own routines trust their indices, so none is given any that has not been checked.
"""

from __future__ import annotations

import sys
from importlib import import_module

from . import _ops, _sparse, sparse
from ._ops import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def from_scipy(array: Any) -> Tensor:
    module = sys.modules.get("scipy.sparse")
    if module is None or not module.issparse(array):
        raise ValueError(f"from_scipy(): {type(array).__name__} is no sparse array of SciPy's")
    if array.format not in ("csr", "csc", "bsr"):
        return _from_coo(array.tocoo(copy=False))
    # The arrays may have room to spare.
    used = slice(array.indptr[-1])
    pointers, indices, values = map(
        _ops.asarray, (array.indptr, array.indices[used], array.data[used])
    )
    if array.ndim == 1:
        return _ops.sparse_coo_tensor(indices[None], values, array.shape)
    layout = _ops.layout(f"sparse_{array.format}")
    try:
        return _ops.sparse_compressed_tensor(pointers, indices, values, array.shape, layout=layout)
    except ValueError:
        pass  # Any other fault than the order of the indices is met again below.
    # Each entry's own number is an index that is in order. The real one then takes its place.
    numbers = _ops.arange(len(indices), dtype=pointers.dtype)
    coo = _ops.sparse_compressed_tensor(pointers, numbers, values, layout=layout).to_sparse_coo()
    blocksize = array.blocksize if array.format == "bsr" else None
    across, side = coo.indices()[int(array.format != "csc")], blocksize[1] if blocksize else 1
    across.copy_(indices.to(_ops.int64)[across // side] * side + across % side)
    coo = _ops.sparse_coo_tensor(coo.indices(), coo.values(), array.shape)
    return coo.to_sparse(layout=layout, blocksize=blocksize)


def _from_coo(array: Any) -> Tensor:
    indices = _ops.tensor(array.coords, _ops.int64)
    return _ops.sparse_coo_tensor(indices, array.data, array.shape)


def to_scipy(tensor: Tensor) -> object:
    if tensor.layout is _ops.strided or tensor.dense_dim() or not tensor.ndim:
        raise ValueError("to_scipy(): the tensor must have sparse dimensions, and no dense ones")
    module = import_module("scipy.sparse")
    if tensor.ndim > 2:
        tensor = tensor.to_sparse_coo()
    elif tensor.layout is _ops.sparse_bsc:
        tensor = tensor.to_sparse(layout=_ops.sparse_bsr)
    shape = tuple(tensor.shape)
    if tensor.is_sparse:
        indices, values = _sparse.parts_of(tensor)
        sparse.validate_coo_args(indices, values, shape)
        return module.coo_array((values.numpy(), tuple(indices.numpy())), shape)
    pointers, indices, values = _sparse.parts_of(tensor)
    sparse.validate_compressed_args(pointers, indices, values, shape, tensor.layout)
    build = getattr(module, tensor.layout.name.removeprefix("sparse_") + "_array")
    return build((values.numpy(), indices.numpy(), pointers.numpy()), shape)
