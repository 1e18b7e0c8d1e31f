"""Pickles and copies of tensors.

A pickle holds a call of `rebuild` or `rebuild_sparse`, whose names and first parameter must
therefore never change.
"""

from __future__ import annotations

import sys
from math import prod
from pickle import PickleBuffer, UnpicklingError
from typing import Any

from . import _ops, _sparse
from ._ops import Tensor

_FORMAT = 1


def reduce(tensor: Tensor, protocol: object) -> tuple[object, ...]:
    if tensor.layout is not _ops.strided:
        parts = tensor.layout.name, _sparse.parts_of(tensor), tuple(tensor.shape)
        arguments = _FORMAT, type(tensor), *parts, tensor.is_coalesced()
        return rebuild_sparse, arguments, tensor.__getstate__()
    order = tensor.dim_order()
    data = None if tensor.is_meta else _bytes_of(tensor.detach().permute(order), protocol)
    description = (tensor.dtype.name, tuple(tensor.shape), order, str(tensor.device), sys.byteorder)
    training = (tensor.requires_grad, tensor.grad)
    return rebuild, (_FORMAT, type(tensor), *description, data, *training), tensor.__getstate__()


def _bytes_of(tensor: Tensor, protocol: object) -> PickleBuffer | bytes:
    if tensor.is_fake:
        raise ValueError("a fake tensor has no values to pickle")
    # An export would end the sharing of a lazy clone.
    packed = tensor.to("cpu", copy=tensor.is_cow(), memory_format=_ops.contiguous_format)
    memory = packed.view(-1).view(_ops.uint8)
    return PickleBuffer(memory) if isinstance(protocol, int) and protocol >= 5 else bytes(memory)


def _check_format(version: object) -> None:
    if version != _FORMAT:
        raise UnpicklingError(f"the tensor has the format {version!r}, which needs a newer Opsmith")


def rebuild_sparse(version: int, *fields: Any) -> Tensor:
    _check_format(version)
    try:
        class_, name, parts, shape, is_coalesced = fields
        return _as_instance(class_, _sparse.assemble(_ops.layout(name), parts, shape, is_coalesced))
    except (TypeError, ValueError, IndexError) as error:
        raise UnpicklingError(f"the pickled tensor is damaged: {error}") from None


def rebuild(version: int, *parts: Any) -> Tensor:
    _check_format(version)
    try:
        class_, name, shape, order, device, byteorder, data, *training = parts
        requires_grad, grad = training or (False, None)
        if device == "meta":
            tensor = _ops.empty_permuted(shape, order, dtype=_ops.dtype(name), device=device)
        else:
            tensor = _elements(_ops.dtype(name), shape, order, byteorder, data)
        instance = _as_instance(class_, tensor)
    except (TypeError, ValueError, IndexError) as error:
        raise UnpicklingError(f"the pickled tensor is damaged: {error}") from None
    _ops._C._set_contents(instance, tensor.to(device))
    try:
        instance.requires_grad, instance.grad = requires_grad, grad
    except (TypeError, ValueError) as error:
        raise UnpicklingError(f"the pickled tensor is damaged: {error}") from None
    return instance


def _elements(
    dtype: _ops.dtype, shape: tuple[int, ...], order: tuple[int, ...], byteorder: str, data: Any
) -> Tensor:
    flat = _ops.frombuffer(data, dtype=dtype)
    if (
        flat.numel() != prod(shape)
        or min(shape, default=0) < 0
        or byteorder not in ("little", "big")
    ):
        raise ValueError(f"{flat.numel()} {byteorder}-endian elements for the shape {shape}")
    if byteorder != sys.byteorder:
        part = dtype.itemsize // (2 if dtype.is_complex else 1)
        flat = flat.view(_ops.uint8).view(-1, part).flip(1).view(-1).view(dtype)
    elif flat.is_read_only:
        flat = flat.clone()
    return flat.view([shape[dim] for dim in order]).movedim(range(len(shape)), order)


def shallow_copy(tensor: Tensor) -> Tensor:
    twin = _as_instance(type(tensor), tensor.detach())
    twin.requires_grad = tensor.requires_grad
    state: Any = tensor.__getstate__()
    if restore := getattr(twin, "__setstate__", None):
        restore(state)
        return twin
    attributes, slots = state if isinstance(state, tuple) else (state, {})
    vars(twin).update(attributes or {})
    for name, value in slots.items():
        setattr(twin, name, value)
    return twin


def _as_instance(class_: type[Tensor], tensor: Tensor) -> Tensor:
    """Without calling the class's `__init__`, whose parameters are unknown."""
    if class_ is Tensor:
        return tensor
    instance = Tensor.__new__(class_)
    _ops._C._set_contents(instance, tensor)
    return instance
