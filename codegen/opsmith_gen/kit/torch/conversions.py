"""What each schema type is in torch's terms. A type without a row is never registered."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..native import types
from ..overloads import Overload, Type, Values, required
from .api import from_dlpack, torch
from .constants import from_text, to_text


def _same(value: Any) -> Any:
    return value


class _Row(NamedTuple):
    """`classes` are what a traced call may pass. The functions never get None."""

    classes: tuple[type, ...]
    to_torch: Callable[[Any], Any] = _same
    from_torch: Callable[[Any], Any] = _same
    takes_arrays: bool = False


def _constant(enum: type) -> _Row:
    return _Row(
        (enum,),
        to_torch=lambda value: getattr(torch, value.name),
        from_torch=lambda value: enum(str(value).removeprefix("torch.")),
    )


_INTS = (int, torch.SymInt)
_REALS = (*_INTS, float, torch.SymFloat)
_ROWS = {
    "Tensor": _Row((torch.Tensor,), takes_arrays=True),
    "TensorOrScalar": _Row((torch.Tensor, *_REALS, complex), takes_arrays=True),
    "Scalar": _Row((*_REALS, complex)),
    "int": _Row(_INTS, to_torch=lambda value: int(value) if isinstance(value, bool) else value),
    "float": _Row(_REALS),
    "bool": _Row((bool,)),
    "str": _Row((str,)),
    "None": _Row((type(None),)),
    # The constructor of Size would make each symbolic length a constant.
    "Size": _Row((types.Size,), list, lambda value: tuple.__new__(types.Size, value)),
    "Device": _Row((str, types.device), lambda value: torch.device(str(value)), str),
    "ScalarType": _constant(types.dtype),
    "Layout": _constant(types.layout),
    "MemoryFormat": _constant(types.memory_format),
    "enum": _Row((), to_torch=lambda value: value if isinstance(value, str) else value.value),
    "struct": _Row((), to_text, from_text),
}


def matches(value: Any, type_: Type, arrays: tuple[type, ...]) -> bool:
    """Whether a traced value may have the type. `arrays` are the other classes of a tensor."""
    if type_.element is not None:
        if type_.name == "optional":
            return value is None or matches(value, type_.element, arrays)
        return isinstance(value, tuple) and all(matches(v, type_.element, arrays) for v in value)
    if type_.class_ is not None and isinstance(value, type_.class_):
        return True
    if type_.choices:
        return isinstance(value, (str, bool)) and value in type_.choices
    if type_.name not in _ROWS:
        return True
    row = _ROWS[type_.name]
    return isinstance(value, row.classes) or (row.takes_arrays and isinstance(value, arrays))


def to_torch(value: Any, type_: Type) -> Any:
    if value is None:
        return None
    if type_.element is None:
        return _ROWS[type_.name].to_torch(value)
    if type_.name == "optional":
        return to_torch(value, type_.element)
    return [to_torch(item, type_.element) for item in value]


def from_torch(value: Any, type_: Type) -> Any:
    if value is None:
        return None
    if type_.element is None:
        return _ROWS[type_.name].from_torch(value)
    if type_.name == "optional":
        return from_torch(value, type_.element)
    return tuple([from_torch(item, type_.element) for item in value])


def result_to_torch(value: Any) -> Any:
    """An operator without tensors among its arguments returns an ndarray."""
    if isinstance(value, tuple):
        return [result_to_torch(item) for item in value]
    if hasattr(value, "__array_interface__"):
        return from_dlpack(value)
    if isinstance(value, (types.dtype, types.layout, types.memory_format)):
        return getattr(torch, value.name)
    return torch.device(str(value)) if isinstance(value, types.device) else value


def lower(overload: Overload, values: Values) -> list[Any]:
    """The arguments of the registered operator, in the order of its schema."""
    lowered: list[Any] = []
    for _, _, slot, type_ in overload.parameters:
        value, name = values[slot], required(type_).name
        if name == "TensorOrScalar":
            lowered += [value, None] if isinstance(value, torch.Tensor) else [None, value]
        elif name != "None" and slot < overload.operator.arguments:
            lowered.append(to_torch(value, type_))
    return lowered


def lift(overload: Overload, lowered: list[Any]) -> Values:
    """The inverse of `lower`."""
    rest = iter(lowered)
    values: Values = [None] * (overload.operator.arguments + 1)
    for _, _, slot, type_ in overload.parameters:
        name = required(type_).name
        if name == "TensorOrScalar":
            tensor, number = next(rest), next(rest)
            values[slot] = number if tensor is None else tensor
        elif name != "None" and slot < overload.operator.arguments:
            values[slot] = from_torch(next(rest), type_)
    return values
