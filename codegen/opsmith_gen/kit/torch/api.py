"""torch itself, and each of its private names that the kit uses.

A library's package must pass the checkers also where torch is not installed.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any

import torch
from torch._subclasses.fake_tensor import DataDependentOutputException
from torch.utils._python_dispatch import _disable_current_modes

__all__ = ["DataDependentOutputException", "torch"]

any_requires_grad: Callable[..., bool] = torch._C._any_requires_grad
below_autograd: Callable[[], AbstractContextManager[Any]] = torch._C._AutoDispatchBelowAutograd
contiguous_strides: Callable[[Any], Sequence[int]] = torch._prims_common.make_contiguous_strides_for
count_dispatch_modes: Callable[[], int] = torch._C._len_torch_dispatch_stack
without_modes: Callable[[], AbstractContextManager[Any]] = _disable_current_modes


def break_graph(message: str) -> None:
    torch._dynamo.graph_break(msg=message)


def is_in_forward_mode() -> bool:
    level: int = torch.autograd.forward_ad._current_level
    return level >= 0


def is_tracing() -> bool:
    """Whether one of torch's own dispatch modes is active, as opposed to one of the user's."""
    keys = torch._C._TorchDispatchModeKey.__members__.values()
    return any(torch._C._get_dispatch_mode(key) is not None for key in keys)


def schema_arguments(op: Any) -> list[Any]:
    return list(op._schema.arguments)


def hint(number: Any) -> int | None:
    """The value that a size has in the call being traced. None if it depends on data."""
    if not isinstance(number, torch.SymInt):
        return int(number)
    return int(number.node.hint) if number.node.has_hint() else None
