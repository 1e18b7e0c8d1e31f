"""The fake kernel: the native checks and rules give dtypes and strides, and Python's the sizes."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from .. import native
from ..overloads import Overload, Values, required
from ..trees import locate
from . import api, shapes
from .api import torch
from .conversions import result_to_torch

ShapeRule: TypeAlias = Callable[[Values], Sequence[Any]]

# Stands for a size that depends on data. A size of 0 or 1 would broadcast, and leave strides open.
_UNKNOWN_SIZE = 2


def fake_results(
    op: Any,
    overload: Overload,
    values: Values,
    rules: Sequence[ShapeRule | None] | None,
) -> list[Any]:
    """A fake tensor for each new result, and None for each that is a written argument.

    Without `rules`, the results hold only for the sizes at hand.
    """
    tensors = [tensor for _, _, tensor in locate(torch.Tensor, values)]
    devices = [tensor.device for tensor in tensors]
    sizes = [*(size for tensor in tensors for size in tensor.shape), *values]
    are_guesses = any(isinstance(size, torch.SymInt) and api.hint(size) is None for size in sizes)
    # int() makes the compiled code depend on this very number.
    stand_ins = [_stand_in(value, int if rules is None else _example) for value in values]
    for _, _, slot, type_ in overload.parameters:
        if required(type_).name == "Device" and values[slot] is not None:
            devices.insert(0, torch.device(values[slot]))
    device = devices[0] if devices else torch.device("cpu")
    try:
        with api.without_modes(), torch.no_grad():
            inferred = _infer(overload, stand_ins, are_guesses)
    except NotImplementedError as error:
        raise api.DataDependentOutputException(op) from error
    if overload.operator.batched[1:]:
        values = shapes.with_common_batch(values, overload.operator.batched)
    # A list comes from `infer`, which knows only the results that have a rule. It has False for an
    # absent one, and a tuple around one whose size the kernel chooses.
    is_partial = type(inferred) is list
    results: list[Any] = []
    for index, result in enumerate(inferred if is_partial else overload.unpack(inferred)):
        is_open = is_partial and type(result) is tuple
        if overload.operator.effects[index] is not None or (is_partial and result is False):
            results.append(None)
        elif (is_partial and result is None) or (is_open and not rules):
            raise api.DataDependentOutputException(op)
        else:
            rule = rules[index] if rules else None
            model = result_to_torch(result[0] if is_open else result)
            results.append(_fake_like(model, rule(values) if rule else None, device))
    return results


def _infer(overload: Overload, values: Values, are_guesses: bool) -> Any:
    """Check the call natively and describe its results. The tensors in `values` are meta ones."""
    args, kwargs = overload.arguments(values)
    infer = native.ops._C._infer_on_guesses if are_guesses else native.ops._C._infer
    return infer(overload.path, overload.position, *args, **kwargs)


def _example(size: Any) -> int:
    known = api.hint(size)
    return _UNKNOWN_SIZE if known is None else known


def _stand_in(value: Any, concrete: Callable[[Any], int]) -> Any:
    """The value without symbols, and with a meta tensor for each tensor."""
    if type(value) is tuple:
        return tuple(_stand_in(item, concrete) for item in value)
    if isinstance(value, native.types.Size):
        return native.types.Size(value)
    if isinstance(value, torch.SymInt):
        return concrete(value)
    if isinstance(value, torch.SymFloat):
        return float(value)
    if isinstance(value, torch.SymBool):
        return bool(value)
    if not isinstance(value, torch.Tensor):
        return value
    shape, strides = _stand_in((tuple(value.shape), value.stride()), concrete)
    if any(api.hint(number) is None for number in (*value.shape, *value.stride())):
        strides = api.contiguous_strides(shape)
    dtype = value.dtype
    with api.without_modes():
        return torch.empty_strided(shape, strides, dtype=dtype, device="meta")


def _fake_like(result: Any, shape: Sequence[Any] | None, device: Any) -> Any:
    if isinstance(result, list):
        return [_fake_like(item, None, device) for item in result]
    if not isinstance(result, torch.Tensor):
        return result
    sizes, strides = result.shape, result.stride()
    if shape is None:
        return torch.empty_strided(sizes, strides, dtype=result.dtype, device=device)
    order = list(range(result.ndim))
    if result.numel() and strides != api.contiguous_strides(sizes):
        # A dimension of length 1 has the stride of the one outside it.
        order.sort(key=lambda dim: (-strides[dim], sizes[dim] == 1))
    return torch.empty_permuted(shape, order, dtype=result.dtype, device=device)
