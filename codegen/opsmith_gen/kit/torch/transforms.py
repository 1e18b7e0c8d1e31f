"""What an operator does under `vmap`, the gradients of `torch.func`, and autocast."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

from ..batching import in_one_batch
from ..gradients import POSTPONES_ERRORS
from ..overloads import Operator, Overload, Values
from ..recording import RecordedCall, native_apply
from ..trees import leaves, locate, map_only
from . import api
from .api import torch


@dataclass
class _Mapped:
    """A tensor whose first dimension is the mapped one."""

    tensor: Any


def marked(argument: Any, dim: Any) -> Any:
    if isinstance(dim, (list, tuple)):
        return [*map(marked, argument, dim)]
    return argument if dim is None else _Mapped(argument.movedim(dim, 0))


def mapped(
    overload: Overload, values: Values, length: int, call: Callable[[Values], tuple[Any, ...]]
) -> tuple[Any, ...]:
    """The results, with the mapped dimension first."""
    operator = overload.operator

    def with_each(function: Callable[[Any], Any]) -> Values:
        return [map_only(_Mapped, lambda each: function(each.tensor), value) for value in values]

    def item(index: int) -> Values:
        # Without any item, one of zeros gives the results' shapes.
        return with_each(lambda each: each[index] if length else each.new_zeros(each.shape[1:]))

    for name, _, slot, _ in overload.parameters:
        if slot in operator.effects and locate(torch.Tensor, [values[slot]]):
            raise ValueError(f"{overload.path}(): '{name}' is written to, so vmap must map it too")
    slots = {slot for slot, _, _ in locate(_Mapped, values)}
    if whole := in_one_batch(operator, with_each(lambda each: each), slots):
        return call(whole)
    columns = zip(*[call(item(index)) for index in range(max(length, 1))], strict=True)
    return tuple(
        _stacked(overload, column, length) if slot is None else None
        for column, slot in zip(columns, operator.effects, strict=False)
    )


def _stacked(overload: Overload, items: tuple[Any, ...], length: int) -> Any:
    def outline(item: Any) -> list[Any]:
        return [leaf.shape if isinstance(leaf, torch.Tensor) else leaf for leaf in leaves(item)]

    if any(outline(item) != outline(items[0]) for item in items[1:]):
        raise ValueError(
            f"{overload.path}(): under vmap, a result must have one shape for all items, and one "
            "value if it is no tensor"
        )
    if type(items[0]) is tuple:
        return tuple(_stacked(overload, each, length) for each in zip(*items, strict=True))
    return torch.stack(items)[:length] if isinstance(items[0], torch.Tensor) else items[0]


def mapped_dims(returned: Any) -> Any:
    if isinstance(returned, (list, tuple)):
        return type(returned)(map(mapped_dims, returned))
    return 0 if isinstance(returned, torch.Tensor) else None


class LevelCall(RecordedCall):
    """A node of the innermost `torch.func.grad` alone. Its call goes on to the outer levels."""

    def record(self, function: Any, tensors: list[Any]) -> Any:
        with api.one_level_functions():
            return native_apply(torch, function)(self, *tensors)

    def forward(self) -> tuple[tuple[Any, ...], list[Any]]:
        with api.below_autograd(), torch.enable_grad(), api.forward_gradients(True):
            return super().forward()

    def backward(self, context: Any, gradients: tuple[Any, ...]) -> list[Any]:
        """torch.func records every gradient. The mode takes each call through the dispatcher."""
        token = POSTPONES_ERRORS.set(True)
        try:
            with api.idle_mode():
                return super().backward(context, gradients)
        finally:
            POSTPONES_ERRORS.reset(token)


def autocast(operator: Operator, device: str, values: Values) -> Values:
    """As for torch's own operators, float64 and the tensors of other devices stay as they are."""

    def is_cast(tensor: Any) -> bool:
        is_here = tensor.device.type == device
        return bool(is_here and tensor.is_floating_point() and tensor.dtype != torch.float64)

    dtypes = [tensor.dtype for _, _, tensor in locate(torch.Tensor, values) if is_cast(tensor)]
    if not dtypes:
        return values
    dtype = {
        "float32": torch.float32,
        "lower": torch.get_autocast_dtype(device),
        "promote": reduce(torch.promote_types, dtypes),
    }[operator.autocast]
    return [map_only(torch.Tensor, lambda t: t.to(dtype) if is_cast(t) else t, v) for v in values]
