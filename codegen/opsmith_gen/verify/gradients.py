"""Holds an overload's `derivatives` against what its package's autograd does."""

from collections.abc import Callable, Iterator
from typing import Any

from ..model.library import Library
from ..signatures import facts
from ..signatures.api import Signature
from ..typetable.kinds import ArrayKind
from .calls import Arguments, needed
from .findings import Fault
from .pages import changed
from .process import Outcome

# In the order of preference, a real and a complex one.
_DTYPES = (("float64", "float32"), ("complex128", "complex64"))


def autograd_of(kind: ArrayKind, library: Library) -> str:
    """The package that differentiates arrays of the kind. Empty if none does."""
    if kind.is_own:
        return library.name if library.is_runtime else ""
    return kind.module if kind.has_gradients else ""


def faults(
    signature: Signature,
    library: Library,
    usual: Arguments,
    run: Callable[[Arguments], Outcome],
    differentiate: Callable[[Arguments, list[str]], dict[str, Any]],
) -> Iterator[tuple[Fault, str, Arguments]]:
    """`differentiate` asks the worker about the gradients of some variables of a call."""
    listed = facts.differentiable(signature, library) or []
    if signature.operator.is_in_python and not listed:
        return  # Such as `requires_grad_`, whose result is its argument.
    inputs = [p for p in signature.bound if p.name in usual and not signature.is_out(p)]
    for parameter in (p for p in inputs if p.type.row.is_differentiable and usual[p.name].arrays):
        own = {**needed(signature, usual, parameter), parameter.name: usual[parameter.name]}
        # With each optional argument too, on which a formula may depend.
        # Another dtype would spoil the precision.
        options = [p for p in inputs if p.name not in own and p.type.base != "ScalarType"]
        options = options if parameter in listed else []
        calls = [
            own,
            *({**needed(signature, usual, p), **own, p.name: usual[p.name]} for p in options),
        ]
        names = [array.name for array in usual[parameter.name].arrays]
        variants = (
            _with_dtypes(call, parameter.name, each, run) for each in _DTYPES for call in calls
        )
        replies = [(call, differentiate(call, names)) for call in filter(None, variants)]
        # A result without elements has no gradient to pass on.
        replies = [(call, reply) for call, reply in replies if not reply.get("is_empty")]
        reached = next((call for call, reply in replies if reply.get("reaches")), None)
        if reached and parameter not in listed:
            yield (
                "page",
                f"a gradient reaches `{parameter.name}`, which the page does not say",
                reached,
            )
        elif replies and not reached and parameter in listed:
            call, reply = replies[0]
            reason = "{error}: {message}".format_map(reply) if "error" in reply else "it gets none"
            yield "page", f"the page calls `{parameter.name}` differentiable, but {reason}", call
        for call, reply in replies:
            if reply.get("wrong"):
                yield "gradient", f"for `{parameter.name}`, {reply['wrong']}", call


def _with_dtypes(
    call: Arguments, name: str, dtypes: tuple[str, ...], run: Callable[[Arguments], Outcome]
) -> Arguments | None:
    """The call with the first of the dtypes that works, for `name` and for the arrays like it."""
    alike = [
        n for n, v in call.items() if v.arrays and v.arrays[0].dtype == call[name].arrays[0].dtype
    ]
    calls = (changed(call, {each: {"dtype": dtype} for each in alike}) for dtype in dtypes)
    return next((each for each in calls if not run(each).error), None)
