"""Emits the table of overloads, and the kit that reads it, for calls that pass through Python."""

import re
from typing import NamedTuple

from .. import modules, typetable
from ..model.batches import maps_batches
from ..model.library import Operator
from ..model.schema import TENSOR, Return, Type
from ..names import unused
from ..signatures.api import Api, Parameter, Signature
from ..signatures.deferral import obstacle
from ..signatures.spelling import parameter_list
from ..typetable.dtypes import Category, category
from ..typetable.kinds import TORCH
from ..typetable.types import TENSOR_LIKE
from . import kit
from .render import render


class _Overload(NamedTuple):
    """The parts of a row of `kit/overloads.py`, as Python source."""

    operator: str
    signature: str
    parameters: list[str]
    options: list[str]


# The native module tells which of so many arguments require grad.
_MASKED_SLOTS = 63
_CALLABLE = ("function", "method", "operator", "static")


def emit(api: Api) -> dict[str, str]:
    has_derivatives = any(operator.derivatives for operator in api.operators)
    kinds = api.library.kinds
    deferred = [kind.name for kind in kinds if kind.is_deferred]
    if not (TORCH in kinds or deferred or (has_derivatives and api.library.borrows_tensors)):
        return {}
    needs = {
        "batching": TORCH in kinds or deferred,
        "deferred": deferred,
        "direct": TORCH in kinds and has_derivatives,
    }
    functions = [
        f for f in api.native if f.role in _CALLABLE and not (f.is_of_tensor or f in api.pickling)
    ]
    signatures = [signature for function in functions for signature in function.signatures]
    parameters = [parameter for signature in signatures for parameter in signature.bound]
    table = render(
        "package/calls.py.j2",
        arrays=api.library.arrays,
        operators={s.operator.schema.full_name: _operator(s.operator) for s in signatures},
        functions={f.path: [_overload(s, bool(deferred)) for s in f.signatures] for f in functions},
        has_direct=needs["direct"],
        has_parameters=bool(parameters),
        has_constants=any(p.type.row.members and _default(p) != p.default for p in parameters),
        has_declared=any(p.type.declared and not p.type.holds_objects for p in parameters),
    )
    files = kit.copies(without=[name for name in needs if not needs[name]])
    files |= {f"{modules.CALLS}/__init__.py": table}
    for name in deferred:
        files |= kit.copies(name)
    return files


def _operator(operator: Operator) -> list[str]:
    """The fields after the name."""
    schema = operator.schema
    written = (schema.returned_argument(e) if isinstance(e, Return) else e for e in schema.effects)
    effects = tuple(schema.index(argument.name) if argument else None for argument in written)
    fields = [f"arguments={len(schema.arguments)}", f"results={len(schema.returns)}"]
    fields += [f"effects={effects}"]
    fields += _flags(
        makes_arrays=schema.makes_arrays,
        makes_views=schema.makes_views,
        may_cast=any(rule and operator.may_cast(rule) for rule in operator.rules),
        has_derivatives=bool(operator.derivatives),
        follows_numpy=operator.follows_numpy,
        has_objects=operator.has_objects,
        maps_batches=maps_batches(operator),
        is_direct=_is_direct(operator),
    )
    if operator.autocast:
        fields.append(f'autocast="{operator.autocast}"')
    if batched := [(schema.index(p.argument), len(p.sizes)) for p in operator.shapes.batched]:
        fields.append(f"batched={tuple(batched)}")
    if operator.accumulators:
        fields.append(f"accumulators={tuple(operator.accumulators.items())}")
    return fields if operator.leaf_slot is None else [*fields, f"leaf_slot={operator.leaf_slot}"]


def _is_direct(operator: Operator) -> bool:
    """Whether it has only real tensors and plain values, and makes only new contiguous tensors."""
    schema = operator.schema
    tensors = [each for each in schema.arguments if each.type.row.is_array]
    are_plain = all(
        each.type.required == TENSOR or (each.type.row.primitive and not each.type.declared)
        for each in schema.arguments
    )
    return bool(
        operator.derivatives
        and are_plain
        and len(schema.arguments) < _MASKED_SLOTS
        and all(operator.group_of(each.name) is not None for each in tensors)
        and all(category(name) is not Category.COMPLEX for name in operator.named_dtypes)
        and not (operator.returned or schema.writes_arrays or operator.leaf_slot is not None)
        and all(
            rule and not rule.strides and rule.dtype.kind != "function" for rule in operator.rules
        )
        and not any(saved.attribute for each in operator.derivatives for saved in each.saved)
    )


def _flags(**flags: bool) -> list[str]:
    return [f"{name}=True" for name, is_set in flags.items() if is_set]


def _overload(signature: Signature, may_be_deferred: bool) -> _Overload:
    parameters = [
        f'Parameter("{p.name}", "{p.passing}", {p.slot}, {_type(p.argument.type, p.choices)})'
        for p in signature.bound
        if p.passing != "hidden"
    ]
    options = _flags(in_place=signature.in_place)
    if may_be_deferred and (reason := obstacle(signature)):
        options.append(f'obstacle="{reason}"')
    if signature.result_class:
        options.append(f'record="{signature.result_class.name}"')
    return _Overload(signature.operator.schema.full_name, _lambda(signature), parameters, options)


def _lambda(signature: Signature) -> str:
    """A function with the overload's parameters, which returns their values by slot."""
    values = ["None"] * (len(signature.operator.schema.arguments) + 1)
    for parameter in signature.bound:
        is_hidden = parameter.passing == "hidden"
        values[parameter.slot] = str(_default(parameter)) if is_hidden else parameter.name
    defaults = [_default(parameter) for parameter in signature.parameters]
    parts = parameter_list(signature, [""] * len(defaults), defaults)
    if signature.has_varargs:
        # `*size` alone would also allow no size at all.
        rest = signature.parameters[0]
        first = unused(f"{rest.name}_0", {p.name for p in signature.bound})
        parts = [first, "/", *parts]
        values[rest.slot] = f"({first}, *{rest.name})"
    parts = ["self"] * signature.has_self + parts
    return f"lambda {', '.join(parts)}".rstrip() + f": [{', '.join(values)}]"


def _default(parameter: Parameter) -> str | None:
    """Each dtype, layout or memory format in it is a member of its class in `_types`."""
    source, row = parameter.default, parameter.type.row
    if source and parameter.defaults_to_struct:
        return re.sub(r"\w+\(", rf"{modules.DECLARED}.\g<0>", source)
    if source is None or not row.members:
        return source
    return re.sub(r"\b(?!None\b)\w+", rf"{modules.TYPES}.{row.class_name}.\g<0>", source)


def _type(type_: Type, choices: typetable.Choices) -> str:
    if own := type_.own:
        words = f", choices={tuple(own.words)}" if own.words else ""
        class_ = "" if type_.holds_objects else f", class_={modules.DECLARED}.{own.name}"
        return f'Type("{own.sort}"{words}{class_})'
    if type_.element is None:
        # `SymInt` and the like are other names for a primitive.
        name = type_.row.primitive.__name__ if type_.row.primitive else type_.name
        name = "Tensor" if type_ == TENSOR_LIKE else name
        return f'Type("{name}"{f", choices={choices!a}" if choices else ""})'
    element = _type(type_.element, choices)
    if type_.is_optional:
        return f'Type("optional", {element})'
    repeats = f", repeats={type_.size}" if typetable.repeats_one_int(type_) else ""
    return f'Type("list", {element}{repeats})'
