"""The calls of a signature for which the types of NumPy's arrays settle a computed dtype.

A stub gives each such case an overload, before the one that takes every call.
"""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from .. import typetable
from ..model.library import Operator
from ..model.rules import DTypeRule
from ..model.schema import TENSOR, Type
from ..typetable.dtypes import DEFAULT_DTYPE, DTYPES, adjusted
from .api import Parameter, Signature


class Case(NamedTuple):
    """`signature` has the narrower parameters of these calls.

    Attributes:
        inputs: The arguments that all have the same one of `dtypes`. It may be `out`.
        results: The dtype of each result that is settled, by its index. None for the inputs' own.
    """

    signature: Signature
    inputs: tuple[str, ...]
    dtypes: tuple[str, ...]
    results: Mapping[int, str | None]

    def takes_all_of(self, signature: Signature) -> bool:
        """Whether it narrows no parameter, and its inputs can have no other dtypes anyway."""
        operator = signature.operator
        group, *others = {operator.group_of(name) for name in self.inputs} or {None}
        if group is None or others or self.signature.bound != signature.bound:
            return False
        return all(d in self.dtypes for d in operator.groups[group].dtypes if DTYPES[d].numpy)


def open_results(signature: Signature) -> dict[int, DTypeRule]:
    """The results whose dtype is neither one for all calls, nor always that of one argument."""
    operator = signature.operator
    found = {}
    for index, rule in operator.rules_by_result.items():
        dtype = rule.dtype
        is_plain = dtype.kind in ("fixed", "default")
        if dtype.kind == "same":
            model = operator.schema.argument(dtype.names[0])
            is_plain = model.type == TENSOR or operator.group_of(model.name) is not None
        may_follow_out = operator.may_cast(rule) or dtype.kind == "default"
        if not is_plain or (signature.out_name and may_follow_out):
            found[index] = dtype
    return found


def cases(signature: Signature) -> Iterator[Case]:
    rules = {} if signature.in_place else open_results(signature)
    if not rules:
        return
    yield from _without_out(signature, rules)
    if signature.out_name and len(signature.operator.schema.returns) == 1:
        *others, out = signature.bound
        given = retyped(out, TENSOR)._replace(required=True)
        yield Case(replace(signature, bound=(*others, given)), ("out",), (), {0: None})


def _without_out(signature: Signature, rules: Mapping[int, DTypeRule]) -> Iterator[Case]:
    operator = signature.operator
    settled = {index: rule for index, rule in rules.items() if is_settled(rule, operator)}
    if not settled:
        return
    names = dict.fromkeys(name for rule in settled.values() for name in rule.arguments)
    inputs = tuple(n for n in names if operator.schema.argument(n).type.base != "ScalarType")
    bound = tuple(narrowed(p) if p.argument.name in names else p for p in signature.bound)
    if signature.out_name:
        bound = (*bound[:-1], retyped(bound[-1], Type("None")))
    by_results: dict[tuple[str | None, ...], list[str]] = defaultdict(list)
    for dtype in _possible(operator, inputs, names):
        given = (settled_dtype(rule, dtype) for rule in settled.values())
        by_results[tuple(None if inputs and each == dtype else each for each in given)].append(
            dtype
        )
    # For an array of unknown dtype a checker may take the first, which should then assume none.
    for results, dtypes in sorted(by_results.items(), key=lambda item: any(item[0])):
        by_index = dict(zip(settled, results, strict=True))
        yield Case(replace(signature, bound=bound), inputs, tuple(dtypes), by_index)


def is_settled(rule: DTypeRule, operator: Operator) -> bool:
    """Whether it has one value if its arrays share a dtype, and its `ScalarType` is None."""
    arguments = [operator.schema.argument(name) for name in rule.names if name in rule.arguments]
    match rule.kind:
        case "function":
            return False
        case "argument" if arguments[0].default and arguments[0].default.value is not None:
            return False
        case "argument" | "adjusted":
            return rule.fallback is not None and is_settled(rule.fallback, operator)
        case "same" | "promote":
            # No checker knows that the items of a list share a dtype, unless they must.
            are_arrays = all(
                operator.group_of(a.name) is not None or typetable.is_one_array(a.type.required)
                for a in arguments
            )
            return are_arrays and not all(a.type.is_optional for a in arguments)
    return True


def _possible(operator: Operator, inputs: tuple[str, ...], names: Container[str]) -> list[str]:
    """NumPy's dtypes that the operator takes for all of `inputs` at once."""
    dtypes = [name for name, dtype in DTYPES.items() if dtype.numpy]
    for group in operator.groups:
        source = group.source
        if not set(group.members).isdisjoint(inputs):
            dtypes = [dtype for dtype in dtypes if dtype in group.dtypes]
        elif source and is_settled(source, operator) and all(n in names for n in source.arguments):
            dtypes = [dtype for dtype in dtypes if settled_dtype(source, dtype) in group.dtypes]
    return dtypes


def settled_dtype(rule: DTypeRule, shared: str) -> str:
    """What a settled rule gives if its arrays have the dtype `shared`."""
    if rule.fallback:
        inner = settled_dtype(rule.fallback, shared)
        return adjusted(rule.names[0], inner) if rule.kind == "adjusted" else inner
    if rule.kind == "fixed":
        return rule.names[0]
    return DEFAULT_DTYPE if rule.kind == "default" else shared


def narrowed(parameter: Parameter) -> Parameter:
    """It takes no number in place of an array, and no dtype."""
    type_ = parameter.argument.type
    if type_.base == "TensorOrScalar":
        return retyped(parameter, type_._replace(element=TENSOR) if type_.is_optional else TENSOR)
    return retyped(parameter, Type("None")) if type_.base == "ScalarType" else parameter


def retyped(parameter: Parameter, type_: Type) -> Parameter:
    return parameter._replace(argument=replace(parameter.argument, type=type_))
