"""What a page states about an overload, besides its text. `verify` holds each against calls."""

from typing import NamedTuple

from .. import typetable
from ..model.library import DTypeGroup, Library
from ..model.rules import DTypeRule
from ..typetable.dtypes import category
from .api import Parameter, Signature
from .cases import settled_dtype
from .features import is_differentiable, runs_on_cuda, takes_sparse

DENSE = "strided"


class DTypes(NamedTuple):
    """The dtypes that `parameters` can have, all at once.

    Attributes:
        parameters: Empty if no array decides, and `dtypes` are those of the result.
        override: A `ScalarType` parameter that counts in their place where it is given.
        are_promoted: They may differ, and then their promotion counts.
    """

    parameters: tuple[Parameter, ...]
    dtypes: tuple[str, ...]
    override: Parameter | None = None
    are_promoted: bool = False


def dtypes(signature: Signature, library: Library) -> list[DTypes]:
    return [_dtypes(group, signature, library) for group in signature.operator.groups]


def _dtypes(group: DTypeGroup, signature: Signature, library: Library) -> DTypes:
    source = group.source
    named = [
        p
        for p in signature.bound
        if p.argument.name in (source.arguments if source else group.members)
    ]
    arrays = tuple(p for p in named if p.type.row.is_array)
    override = next((p for p in named if p.type.base == "ScalarType"), None)
    if source and not (arrays and _is_known(source)):
        return DTypes((), group.dtypes)
    taken = [
        d for d in library.dtypes if (settled_dtype(source, d) if source else d) in group.dtypes
    ]
    rule = signature.operator.rules_by_result.get(0)
    if signature.in_place and override:
        taken = list(group.dtypes)  # The first argument's own dtype then stands for `dtype`.
    elif signature.in_place and rule and signature.bound[0] in arrays and _is_known(rule.dtype):
        # The first argument must be able to hold the result.
        taken = [d for d in taken if category(settled_dtype(rule.dtype, d)) <= category(d)]
    return DTypes(arrays, tuple(taken), override, bool(source) and len(named) > 1 + bool(override))


def _is_known(rule: DTypeRule) -> bool:
    return rule.kind != "function" and (rule.fallback is None or _is_known(rule.fallback))


def layouts(signature: Signature, library: Library) -> tuple[str, ...]:
    """Those that some tensor of a call can have. In place, those that the first can have.

    Empty where the declaration does not say: for a kernel in Python, and a reflected operator.
    """
    operator = signature.operator
    is_reflected = operator.symbol and signature.has_self and signature.bound[0].slot
    if is_reflected or (operator.is_in_python and not operator.layouts):
        return ()
    if not takes_sparse(operator, library) or (signature.in_place and operator.rules):
        return (DENSE,)
    return operator.layouts or tuple(typetable.enumerations()["Layout"])


def devices(signature: Signature, library: Library) -> tuple[str, ...] | None:
    """None if it runs on any device."""
    operator = signature.operator
    has_devices = library.has_own_tensor and library.has_cuda_kernels
    if has_devices and operator.kernels.keys() & {"any", "Python"}:
        return None
    kernels = {"CPU": operator.kernel, "CUDA": runs_on_cuda(operator, library)}
    return tuple(name for name, kernel in kernels.items() if kernel)


def differentiable(signature: Signature, library: Library) -> list[Parameter] | None:
    """The parameters that a gradient reaches. None if the operator has no `derivatives`."""
    if not is_differentiable(signature, library):
        return None
    return [p for p in signature.bound if p.argument.name in signature.operator.differentiable]
