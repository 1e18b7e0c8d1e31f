"""Runs an operator under the autograd of its arrays' package, which is torch or opsmith."""

import sys
from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from copy import deepcopy
from functools import cache, partial
from types import ModuleType
from typing import Any

from . import native
from .overloads import Operator, Overload, Values, innermost
from .recording import Compute, Formula, RecordedCall
from .trees import leaves, locate, map_only

# Set where a graph is recorded that may never be used. A missing derivative fails only in use.
POSTPONES_ERRORS = ContextVar("postpones_errors", default=False)


def call(overload: Overload, args: Sequence[Any], kwargs: Mapping[str, Any]) -> object:
    """A call that the native parser has accepted, and in which an argument requires grad."""
    operator = overload.operator
    values = overload.values(args, kwargs)
    package = _package_of(overload, values)
    if values[-1] is not None:
        raise ValueError(
            f"{overload.path}(): no gradient passes through 'out', but an argument requires grad; "
            "leave 'out' out, or call under no_grad()"
        )

    def compute(values: Values) -> tuple[Any, ...]:
        if overload.in_place:
            values[0] = values[0].clone()
        results = native.run(overload, values)
        # A result with strides of its own is a view of a buffer that nothing else can see.
        tensor = package.Tensor
        return results if operator.makes_views else map_only(tensor, tensor.detach, results)

    if overload.in_place:
        target, values[0] = values[0], values[0].clone()
        return target.copy_(differentiate(package, overload, values, compute)[0])
    # A formula may save an accumulator, which is about to change.
    inputs = native.with_own_accumulators(overload, values)
    results = native.accumulated(
        overload, values, differentiate(package, overload, inputs, compute)
    )
    if operator.leaf_slot is not None and values[operator.leaf_slot]:
        results[0].requires_grad_()
    return native.pack(overload, results)


def differentiate(
    package: ModuleType,
    overload: Overload,
    values: Values,
    compute: Compute,
    recorder: type[RecordedCall] = RecordedCall,
) -> tuple[Any, ...]:
    """Record `compute`, and return its results.

    It works on a copy of each argument that it writes, and the package's own `copy_` records the
    write. That serves views, and any number of written arguments.
    """
    operator, tensor = overload.operator, package.Tensor
    wanted = {slot for slot, _, each in locate(tensor, values) if each.requires_grad}
    formulas = formulas_for(overload, wanted)
    saved = {slot for each in formulas for slot, attribute in each.saved if not attribute}
    given, values = values, list(values)
    for _, _, slot, type_ in overload.parameters:
        # The caller may change a struct before the gradient is computed.
        if slot in saved and innermost(type_).name == "struct":
            values[slot] = deepcopy(values[slot])
    for slot in saved.intersection(operator.effects):
        values[slot] = map_only(tensor, tensor.clone, values[slot])
    outputs = recorder(package, operator, formulas, values, compute).apply()
    for position, written in enumerate(operator.effects):
        if written is not None:
            pairs = zip(leaves(given[written]), leaves(outputs[position]), strict=True)
            for target, source in pairs:
                if target is not None:
                    target.copy_(source)
            outputs[position] = given[written]
    return tuple(outputs[: operator.results])


def _package_of(overload: Overload, values: Values) -> ModuleType:
    for name in ("torch", "opsmith"):
        package = sys.modules.get(name)
        if package and locate(package.Tensor, values):
            return package
    raise ValueError(f"{overload.path}(): no argument is a tensor that could take a gradient")


def formulas_for(
    overload: Overload,
    wanted: set[int],
    advice: str = "pass its .detach(), or call under no_grad()",
) -> list[Formula]:
    """The formulas that pass a gradient to these slots, each of which must be declared."""
    formulas, declared = derivatives_of(overload.operator)
    if missing := wanted - declared:
        name = next(each.name for each in overload.parameters if each.slot in missing)
        message = f"{overload.path}(): argument '{name}' requires grad, but the operator has no "
        if not POSTPONES_ERRORS.get():
            raise native.types._NoDerivativeError(f"{message}derivative for it; {advice}")
        message += "derivative for it, and so one that calls it in a formula has no second"
        formulas = [*formulas, Formula(tuple(missing), partial(_refuse, message), ())]
    return [each for each in formulas if not wanted.isdisjoint(each.inputs)]


def _refuse(message: str, _: object) -> None:
    raise ValueError(message)


def _read_derivatives(operator: Operator) -> tuple[list[Formula], set[int]]:
    """Its formulas, and the slots that have a formula or are declared to need none."""
    rows = native.derivatives().FORMULAS[operator.name] if operator.has_derivatives else ()
    formulas = [Formula(inputs, function, saved) for inputs, function, saved in rows if function]
    return formulas, {slot for inputs, _, _ in rows for slot in inputs}


# As a decorator, it would make stubtest object to the library.
derivatives_of = cache(_read_derivatives)
