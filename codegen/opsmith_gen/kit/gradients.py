"""Runs an operator under the autograd of its arrays' package, which is torch or opsmith."""

import sys
from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import cache
from types import ModuleType
from typing import Any

from . import native
from .overloads import Operator, Overload, Values, innermost
from .recording import Compute, Formula, RecordedCall
from .trees import leaves, locate, map_only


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
        return native.run(overload, values)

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
    package: ModuleType, overload: Overload, values: Values, compute: Compute
) -> tuple[Any, ...]:
    """Record `compute`, and return its results.

    It works on a copy of each argument that it writes, and the package's own `copy_` records the
    write. That serves views, and any number of written arguments.
    """
    operator, tensor = overload.operator, package.Tensor
    wanted = {slot for slot, _, each in locate(tensor, values) if each.requires_grad}
    formulas = _formulas_for(overload, wanted)
    saved = {slot for each in formulas for slot, attribute in each.saved if not attribute}
    given, values = values, list(values)
    for _, _, slot, type_ in overload.parameters:
        # The caller may change a struct before the gradient is computed.
        if slot in saved and innermost(type_).name == "struct":
            values[slot] = deepcopy(values[slot])
    for slot in saved.intersection(operator.effects):
        values[slot] = map_only(tensor, tensor.clone, values[slot])
    outputs = RecordedCall(package, operator, formulas, values, compute).apply()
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


def _formulas_for(overload: Overload, wanted: set[int]) -> list[Formula]:
    """The formulas that pass a gradient to these slots, each of which must be declared."""
    formulas, declared = _derivatives_of(overload.operator)
    if missing := wanted - declared:
        name = next(each.name for each in overload.parameters if each.slot in missing)
        raise native.types._NoDerivativeError(
            f"{overload.path}(): argument '{name}' requires grad, but the operator has no "
            "derivative for it; pass its .detach(), or call under no_grad()"
        )
    return [each for each in formulas if not wanted.isdisjoint(each.inputs)]


@cache
def _derivatives_of(operator: Operator) -> tuple[list[Formula], set[int]]:
    """Its formulas, and the slots that have a formula or are declared to need none."""
    rows = native.derivatives().FORMULAS[operator.name] if operator.has_derivatives else ()
    formulas = [Formula(inputs, function, saved) for inputs, function, saved in rows if function]
    return formulas, {slot for inputs, _, _ in rows for slot in inputs}
