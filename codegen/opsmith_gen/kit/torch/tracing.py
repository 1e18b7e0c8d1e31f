"""A call of one of the library's functions, in terms of the operators that torch can trace.

torch.compile traces this module's code itself, so it keeps to the Python that the compiler reads.
The compiler follows a substitute's globals, but no object in its closure.
"""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from importlib import import_module
from typing import Any, TypeAlias

from .. import native
from ..overloads import Overload, Type, Values
from ..trees import Classes, leaves, map_only
from .api import (
    assume_constant_result,
    break_graph,
    is_functional,
    is_jit_tracing,
    is_tracing,
    torch,
)
from .conversions import from_torch, matches
from .operators import REFUSED, REGISTERED

# Gets the reason why a call cannot be traced.
_Refuse: TypeAlias = Callable[[str], object]


def _numpy_class(name: str) -> tuple[type, ...]:
    """For `isinstance`. A library that takes only tensors does not require NumPy."""
    try:
        return (getattr(import_module("numpy"), name),)
    except ImportError:
        return ()


_NUMPY_VALUES = _numpy_class("generic") + _numpy_class("ndarray")
_NDARRAY = _numpy_class("ndarray") if "numpy" in native.calls.ARRAYS else ()
_HAS_OWN_TENSOR = "own" in native.calls.ARRAYS


def substitute_functions() -> None:
    """Have torch.compile trace each of the library's functions."""
    for path in native.calls.OVERLOADS:
        _substitute(path)


def _substitute(path: str) -> None:
    def traceable(*args: Any, **kwargs: Any) -> object:
        return _trace(path, args, kwargs, _break_graph)

    function: Any = reduce(getattr, path.split("."), native.ops)
    torch.compiler.substitute_in_graph(function, skip_signature_check=True)(traceable)


def dispatch(path: str, position: int, /, *args: Any, **kwargs: Any) -> object:
    """A call that the native parser has matched. NotImplemented lets it run natively."""
    overload: Overload = native.calls.OVERLOADS[path][position]
    values = [_without_numpy_scalars(value) for value in overload.values(args, kwargs)]
    reason = _obstacle(overload, values)
    if not (reason or overload.operator.makes_arrays) and is_jit_tracing():
        reason = "torch.jit.trace would keep its result as a constant"
    if reason:
        return _decline(path, reason)
    accumulators = [slot for _, slot in overload.operator.accumulators]
    written = [
        values[s] for s in overload.operator.effects if s is not None and s not in accumulators
    ]
    is_functionalized = any(map(is_functional, _instances(torch.Tensor, written)))
    return _call(overload, values, partial(_decline, path), is_functionalized)


def rescue(path: str, /, *args: Any, **kwargs: Any) -> object:
    """A call in which something stands for an argument. NotImplemented leaves it an error."""
    function: Any = reduce(getattr, path.split("."), native.ops)
    items = _items([args, *kwargs.values()])
    if proxies := [item for item in items if isinstance(item, torch.fx.Proxy)]:
        return torch.overrides.handle_torch_function(function, proxies, *args, **kwargs)
    args = _without_numpy_scalars(args)
    kwargs = {name: _without_numpy_scalars(value) for name, value in kwargs.items()}
    if any(isinstance(item, (torch.SymInt, torch.SymFloat, torch.SymBool)) for item in items):
        return _trace(path, args, kwargs, partial(_decline, path))
    return function(*args, **kwargs)


def _decline(path: str, reason: str) -> object:
    if is_tracing():
        raise RuntimeError(f"{path}() cannot be traced, since {reason}")
    return NotImplemented


def _binds(path: str, position: int, count: int, *keywords: str) -> bool:
    """Whether the overload takes so many arguments by position, and these by name."""
    overload: Overload = native.calls.OVERLOADS[path][position]
    try:
        overload.signature(*[None] * count, **dict.fromkeys(keywords))
    except TypeError:
        return False
    return True


# The compiler cannot catch the TypeError of a call that it traces, so it must run this function.
assume_constant_result(_binds)


def _trace(path: str, args: Sequence[Any], kwargs: dict[str, Any], refuse: _Refuse) -> object:
    for overload in native.calls.OVERLOADS[path]:
        if _binds(path, overload.position, len(args), *kwargs):
            values = overload.values(args, kwargs)
            parameters = overload.parameters
            if all(matches(values[p.slot], p.type, _NDARRAY) for p in parameters):
                reason = _obstacle(overload, values)
                return refuse(reason) if reason else _call(overload, values, refuse)
    return refuse("its arguments match no overload in torch's terms")


def _obstacle(overload: Overload, values: Values) -> str:
    """Why the call cannot be traced, or nothing."""
    operator = overload.operator
    tensors, arrays = _instances(torch.Tensor, values), _instances(_NDARRAY, values)
    if operator.has_objects:
        return "it uses an object of one of the library's classes, whose state torch cannot see"
    if operator.name in REFUSED:
        return "torch has refused to register it: " + REFUSED[operator.name]
    if operator.name not in REGISTERED:
        return "torch's schemas cannot declare it"
    if operator.makes_views:
        return "it gives a view"
    if operator.leaf_slot is not None and values[operator.leaf_slot]:
        return "it makes a tensor that requires grad"
    if not operator.effects or not (tensors or arrays or operator.makes_arrays):
        return "it is called for an effect that torch cannot see"
    # A tracer takes NumPy's scalars for arrays without dimensions.
    if (arrays and tensors) or any(array.ndim == 0 for array in arrays):
        return "it has NumPy arrays among other kinds, or NumPy's scalars"
    if operator.follows_numpy and not tensors:
        return "it follows NumPy's conventions"
    if _HAS_OWN_TENSOR and not (tensors or arrays):
        return "it gives one of the library's own tensors"
    if values[-1] is not None and _records(tensors):
        return "no gradient passes through 'out'"
    return ""


def _call(
    overload: Overload, given: Values, refuse: _Refuse, is_functionalized: bool = False
) -> object:
    registered = REGISTERED[overload.operator.name]
    tensors = _instances(torch.Tensor, given)
    values = [map_only(_NDARRAY, torch.from_numpy, value) for value in given]
    targets = (values[0],) if overload.in_place else values[-1]
    if overload.in_place and _records(tensors):
        values[0] = values[0].clone()
    inputs = native.with_own_accumulators(overload, values) if _records(tensors) else values
    op = registered.without_writes if is_functionalized else registered.traceable
    results: Sequence[Any] = registered.call(op, overload, inputs)
    results = native.accumulated(overload, values, results)
    if targets is not None:
        pairs = list(zip(leaves(targets), leaves(results), strict=False))
        if not all(_can_receive(*pair, overload.operator.may_cast) for pair in pairs):
            return refuse("its result does not have the shape and dtype of the tensor to write to")
        for target, result in pairs:
            target.copy_(result)
        return native.pack(overload, leaves(given[0] if overload.in_place else given[-1]))
    if not tensors:
        results = map_only(torch.Tensor, _to_numpy, results)
    slots = zip(results, overload.operator.effects, strict=False)
    results = [result if slot is None else given[slot] for result, slot in slots]
    for index, name in enumerate(registered.entry.converted):
        if name:
            results[index] = from_torch(results[index], Type(name))
    return native.pack(overload, results)


def _break_graph(reason: str) -> None:
    break_graph(native.NAME + ": the call cannot be traced, since " + reason)


def _items(value: Any) -> list[Any]:
    """The leaves of arguments as the caller wrote them, which may be in lists."""
    if isinstance(value, (tuple, list)):
        return [leaf for item in value for leaf in _items(item)]
    return [value]


def _instances(classes: Classes, values: Values) -> list[Any]:
    return [leaf for leaf in _items(values) if isinstance(leaf, classes)]


def _without_numpy_scalars(value: Any) -> Any:
    if type(value) in (tuple, list):
        return tuple(map(_without_numpy_scalars, value))
    # After a graph break, the compiler passes a scalar as an array without dimensions.
    return map_only(_NUMPY_VALUES, lambda each: each if each.ndim else each.item(), value)


def _records(tensors: list[Any]) -> bool:
    return bool(torch.is_grad_enabled()) and any(tensor.requires_grad for tensor in tensors)


def _can_receive(target: Any, result: Any, may_cast: bool) -> bool:
    if target.shape != result.shape or target.device != result.device:
        return False
    return target.dtype == result.dtype or (may_cast and _category(target) >= _category(result))


def _category(tensor: Any) -> int:
    if tensor.is_complex():
        return 3
    return 2 if tensor.is_floating_point() else int(tensor.dtype != torch.bool)


def _to_numpy(tensor: Any) -> object:
    return tensor.numpy()
