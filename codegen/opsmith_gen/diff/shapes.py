"""The shapes of a call: what an overload makes of them, and which are worth trying."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from ..model import sizes
from ..model.rules import Apply, Expression, Variable
from ..samples.calls import Call, Key
from ..typetable.samples import Array
from .dispatch import Match

# For a tensor that has no pattern on one side, and so had any shape there.
_ANY_SHAPES = ((2,), (2, 3), (3, 3), (), (2, 3, 4), (5, 4, 3, 2))


def formula(expression: Expression, match: Match) -> object:
    """The rule in terms of the call, so that it no longer depends on the parameters' names."""
    if isinstance(expression, Variable):
        key = match.keys.get(expression.name)
        return match.argument(expression.name) if key is None else ("argument", key)
    if not isinstance(expression, Apply):
        return expression
    match expression:
        case Apply("sizes", (Apply("shape", tensors),)) | Apply("like" | "broadcast", tensors):
            names = (each.name for each in tensors if isinstance(each, Variable))
            arrays = (name for name in names if isinstance(match.argument(name), Array))
            return frozenset(formula(Variable(name), match) for name in arrays)
        case Apply("size_at", (tensor, dim)):
            return formula(Apply("item", (Apply("shape", (tensor,)), dim)), match)
    return (expression.function, *(formula(operand, match) for operand in expression.operands))


def shape_of(rule: Apply, match: Match) -> sizes.Shape | None:
    """None if the rule refuses the call, or leaves a size to the kernel."""
    try:
        arguments = sizes.with_common_batch(match.signature.operator.shapes, _arguments(match))
        shape = tuple(map(int, sizes.evaluate(rule, arguments)))
    except sizes.REFUSALS:
        return None
    return shape if min(shape, default=0) >= 0 else None


def misfit(match: Match) -> Key | None:
    """The argument whose shape the overload refuses."""
    declared = match.signature.operator.shapes
    name = sizes.misfit(declared, _arguments(match)) if declared.patterns else None
    return match.keys.get(name) if name else None


def suited(call: Call, matches: Sequence[Match]) -> Call:
    """The call, with shapes that every match takes if there are such, and else the first."""
    if all(misfit(replace(match, call=call)) is None for match in matches):
        return call
    tried = list(variants(call, matches))
    for takers in (matches, matches[:1]):
        for each in tried:
            if all(misfit(replace(match, call=each)) is None for match in takers):
                return each
    return call


def variants(call: Call, matches: Sequence[Match]) -> Iterator[Call]:
    """The call with other shapes: those that fit each match, and those with one tensor changed."""
    declared = [(match, match.signature.operator.shapes) for match in matches]
    fits = [
        _with_shapes(call, {m.keys[name]: each for name, each in found.items() if name in m.keys})
        for m, shapes in declared
        if shapes.patterns
        for found in sizes.fitting(shapes, _arguments(m))
    ]
    keys = dict.fromkeys(m.keys.get(p.argument) for m, shapes in declared for p in shapes.patterns)
    changed = (
        _with_shapes(each, {key: shape})
        for each in fits[:1] + fits[-1:]
        for key in keys
        for shape in _ANY_SHAPES
        if key is not None
    )
    return chain(fits, changed)


def _with_shapes(call: Call, shapes: dict[Key, sizes.Shape]) -> Call:
    return {
        key: replace(value, shape=shapes[key])
        if key in shapes and isinstance(value, Array)
        else value
        for key, value in call.items()
    }


def _arguments(match: Match) -> sizes.Arguments:
    arguments: dict[str, object] = {}
    for argument in match.signature.operator.schema.arguments:
        value = match.argument(argument.name)
        if isinstance(value, Array):
            value = value.shape
        elif argument.type.base == "Tensor" and value is not None:
            value = (len(value),) if isinstance(value, tuple | bytes) else ()
        arguments[argument.name] = value
    return arguments
