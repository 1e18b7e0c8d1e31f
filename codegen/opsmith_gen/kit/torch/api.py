"""torch itself, and each of its names that is private or has no type."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from importlib import import_module
from typing import Any, TypeAlias

__all__ = ["torch"]

# A library's package must pass the checkers also where torch is not installed. There pyright would
# take the package's own `torch.py` for it, so only mypy sees an import.
MYPY = False
if MYPY:
    import torch  # type: ignore[import-not-found, unused-ignore]
else:
    torch: Any = import_module("torch")

if torch.__version__ < "2.6":
    raise ImportError(f"this library needs torch 2.6 or later, not {torch.__version__}")

_Decorator: TypeAlias = Callable[[Callable[..., Any]], Callable[..., Any]]
_Context: TypeAlias = Callable[[], AbstractContextManager[Any]]

Library: Callable[[str, str], Any] = torch.library.Library
allow_in_graph: Callable[[Callable[..., Any]], Any] = torch.compiler.allow_in_graph
assume_constant_result: _Decorator = torch.compiler.assume_constant_result
broadcast_shapes: Callable[..., Sequence[Any]] = torch.broadcast_shapes
disable_compiler: _Decorator = torch.compiler.disable
from_dlpack: Callable[[Any], object] = import_module("torch.utils.dlpack").from_dlpack
unpack_dual: Callable[[Any], Any] = torch.autograd.forward_ad.unpack_dual

# By name, so that a library passes the checkers with any release of torch.
_auto = import_module("torch._higher_order_ops.auto_functionalize")
_C = import_module("torch._C")
_dynamo = import_module("torch._dynamo")
_fake_tensor = import_module("torch._subclasses.fake_tensor")
_forward_ad = import_module("torch.autograd.forward_ad")
_functorch = import_module("torch._functorch.utils")
_prims_common = import_module("torch._prims_common")
_symbolic_shapes = import_module("torch.fx.experimental.symbolic_shapes")
_proxy_tensor = import_module("torch.fx.experimental.proxy_tensor")
_pytree = import_module("torch.utils._pytree")
_python_dispatch = import_module("torch.utils._python_dispatch")

DataDependentOutputException: type[Exception] = _fake_tensor.DataDependentOutputException
assume: Callable[[Any], None] = vars(torch)["_check"]
auto_functionalized: Callable[..., Any] = _auto.auto_functionalized
below_autograd: _Context = _C._AutoDispatchBelowAutograd
contiguous_strides: Callable[[Any], Sequence[int]] = _prims_common.make_contiguous_strides_for
forward_gradients: Callable[[bool], AbstractContextManager[Any]] = _forward_ad._set_fwd_grad_enabled
idle_mode: _Context = vars(torch.overrides)["BaseTorchFunctionMode"]
is_functional: Callable[[Any], bool] = vars(torch)["_is_functional_tensor"]
is_jit_tracing: Callable[[], bool] = vars(torch.jit)["is_tracing"]
is_transforming: Callable[[], bool] = _C._are_functorch_transforms_active
one_level_functions: _Context = _functorch.enable_single_level_autograd_function
specialise: Callable[[Any], Any] = _symbolic_shapes.guard_scalar
without_modes: _Context = _python_dispatch._disable_current_modes


def break_graph(message: str) -> None:
    _dynamo.graph_break(msg=message)


def is_in_forward_mode() -> bool:
    return bool(_forward_ad._current_level >= 0)


def is_tracing() -> bool:
    """Whether a tracer or one of torch's own modes is active, as opposed to one of the user's."""
    if is_jit_tracing() or _proxy_tensor.get_proxy_mode() is not None:
        return True
    keys = _C._TorchDispatchModeKey.__members__.values()
    return any(_C._get_dispatch_mode(key) is not None for key in keys)


def register_named_tuple(class_: type, name: str) -> None:
    """A saved export names the classes of its results. The user may have named this one."""
    if class_ not in _pytree.SUPPORTED_NODES:
        _pytree._register_namedtuple(class_, serialized_type_name=name)


def schema_arguments(op: Any) -> list[Any]:
    return list(op._schema.arguments)


def hint(number: Any) -> int | None:
    """The value that a size has in the call being traced. None if it depends on data."""
    if not isinstance(number, torch.SymInt):
        return int(number)
    return int(number.node.hint) if number.node.has_hint() else None
