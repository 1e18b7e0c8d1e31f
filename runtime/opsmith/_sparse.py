"""A sparse tensor as its parts, for its repr and for pickles."""

from __future__ import annotations

from . import _ops
from ._ops import Tensor

_BY_ROWS = ("crow_indices", "col_indices", "values")
_BY_COLUMNS = ("ccol_indices", "row_indices", "values")
_ACCESSORS = {
    _ops.sparse_coo: ("indices", "values"),
    _ops.sparse_csr: _BY_ROWS,
    _ops.sparse_csc: _BY_COLUMNS,
    _ops.sparse_bsr: _BY_ROWS,
    _ops.sparse_bsc: _BY_COLUMNS,
}


def parts_of(tensor: Tensor) -> tuple[Tensor, ...]:
    plain = Tensor.detach(tensor)
    return tuple(getattr(plain, name)() for name in _ACCESSORS[tensor.layout])


def assemble(
    layout: _ops.layout, parts: tuple[Tensor, ...], shape: tuple[int, ...], is_coalesced: bool
) -> Tensor:
    """The indices are left unchecked, so that whatever tensor was taken apart comes back."""
    if layout is _ops.sparse_coo:
        indices, values = parts
        return _ops.sparse_coo_tensor(
            indices, values, shape, check_invariants=False, is_coalesced=is_coalesced
        )
    pointers, indices, values = parts
    return _ops.sparse_compressed_tensor(
        pointers, indices, values, shape, layout=layout, check_invariants=False
    )


def describe(tensor: Tensor) -> str:
    indent = "\n" + " " * len("tensor(")
    fields = [
        f"{name}={part!r}".replace("\n", indent + " " * len(f"{name}="))
        for name, part in zip(_ACCESSORS[tensor.layout], parts_of(tensor), strict=True)
    ]
    fields.append(f"size={tuple(tensor.shape)}, nnz={tensor.nnz()}, layout={tensor.layout!r}")
    return f"tensor({f',{indent}'.join(fields)})"
