"""Compares what the two sides do with a call that both take."""

from collections.abc import Iterator

from .. import typetable
from ..model.ranks import has_dimensions
from ..model.rules import Apply, ShapeFunction
from ..model.schema import Return, Type
from ..samples.calls import RECEIVER, Key
from ..samples.values import arrays_in
from ..signatures.api import Parameter
from ..typetable.kinds import NUMPY, OWN, ArrayKind
from .arrays import dtype_of
from .changes import Effect, Finding, phrase
from .dispatch import Match
from .refusals import KEYWORD_ONLY, MOVED, successor
from .shapes import formula, shape_of

SHAPE_CHANGED = "gives a result of shape {} instead of {}"
SHAPE_UNSURE = "has another rule for the shape of its result"


def differences(old: Match, new: Match) -> list[Finding]:
    found = [*_arguments(old, new), *_writes(old, new), *_result_types(old, new)]
    # Any of those would explain a result with other memory, another dtype or another shape.
    if not any(finding.effect == "differs" for finding in found):
        found += [*_aliases(old, new), *_rules(old, new)]
    return [*found, *_status(old, new)]


def _arguments(old: Match, new: Match) -> Iterator[Finding]:
    """Parameters that get another value than before."""
    hidden = {p.name: p for p in new.signature.bound if p.passing == "hidden"}
    for before in old.signature.bound:
        if before.passing == "hidden":
            after = hidden.get(before.name)
        else:
            after = successor(before, old.signature, new.signature)
        if after is None or _is_same(old.value_of(before), new.value_of(after), before, after):
            continue
        key, new_key = old.key_of(before), new.key_of(after)
        if key is None and new_key is None:
            words = "the default of {} is {} instead of {}"
            yield Finding("differs", phrase(words, before.name, _default(after), _default(before)))
        elif key == new_key:
            if before.type.required.size and after.type.required.size:
                counts = after.type.required.size, before.type.required.size
                words = "one int for {{}} stands for {} items instead of {}".format(*counts)
                yield Finding("differs", phrase(words, before.name))
        elif _keeps_order(old) and _keeps_order(new):
            words = KEYWORD_ONLY if after.passing == "keyword" else MOVED
            yield Finding("differs", phrase(words, before.name))


def _keeps_order(match: Match) -> bool:
    """Whether the object before the dot is `self`, which it is not in a mirrored comparison."""
    return RECEIVER not in match.parameters or match.parameters[RECEIVER].passing == "self"


def _default(parameter: Parameter) -> str:
    size = parameter.type.required.size
    default = parameter.argument.default
    source = parameter.default or ""
    is_repeated = size and default and isinstance(default.value, int)
    return f"[{', '.join([source] * (size or 0))}]" if is_repeated else source


def _is_same(old: object, new: object, before: Parameter, after: Parameter) -> bool:
    if isinstance(old, tuple) != isinstance(new, tuple):
        # An int that became a list of them, or the reverse, means what it did.
        items, one = (old, new) if isinstance(old, tuple) else (new, old)
        return isinstance(items, tuple) and set(items) == {one}
    # A Scalar keeps its Python type, so 1 is not 1.0 there.
    is_scalar = before.type.base == after.type.base == "Scalar"
    return old == new and not (is_scalar and repr(old) != repr(new))


def _written(match: Match) -> dict[Key, None]:
    keys = [k for k, p in match.parameters.items() if p.argument.mutable or k == match.out]
    objects = [key for key in keys if match.parameters[key].type.holds_objects]
    return dict.fromkeys(key for key in keys if key in objects or arrays_in(match.call[key]))


def _writes(old: Match, new: Match) -> Iterator[Finding]:
    before, after = _written(old), _written(new)
    for key, parameter in old.parameters.items():
        if (key in before) != (key in after):
            words = "now writes to {}" if key in after else "no longer writes to {}"
            yield Finding("differs", phrase(words, parameter.name))


def _result_types(old: Match, new: Match) -> Iterator[Finding]:
    before, after = _result(old, old.kind), _result(new, new.kind)
    if before == after:
        return
    if old.kind == new.kind:
        # It is one change, whichever kind of array shows it.
        before, after = _result(old, OWN), _result(new, OWN)
    olds, news = (match.signature.operator.schema.returns for match in (old, new))
    records = old.signature.result_class, new.signature.result_class
    keeps_names = records[0] is None or (records[1] and records[0][:2] == records[1][:2])
    is_narrower = len(olds) == len(news) and all(
        _is_within(n.type, o.type, new, old) for o, n in zip(olds, news, strict=True)
    )
    effect: Effect = "added" if keeps_names and is_narrower else "differs"
    yield Finding(effect, phrase("returns {} instead of {}", after, before))


def _annotation(type_: Type, kind: ArrayKind) -> str:
    return typetable.result_annotation(type_, kind.short_name, at_run_time=True)


def _result(match: Match, kind: ArrayKind) -> str:
    types = [_annotation(r.type, kind) for r in match.signature.operator.schema.returns]
    if record := match.signature.result_class:
        fields = (f"{name}: {type_}" for name, type_ in zip(record.fields, types, strict=True))
        return f"{record.name}({', '.join(fields)})"
    return f"tuple[{', '.join(types)}]" if len(types) > 1 else "".join(types) or "None"


def _is_within(narrow: Type, wide: Type, new: Match, old: Match) -> bool:
    """Whether every result of the type `narrow` is one that `wide` could be too."""
    if wide.is_optional:
        return _is_within(narrow.required, wide.required, new, old)
    if narrow.name == "Size" and typetable.is_int_list(wide):
        return True
    if narrow.element or wide.element:
        if narrow.name == wide.name and narrow.element and wide.element:
            return _is_within(narrow.element, wide.element, new, old)
        return False
    members = _annotation(narrow, new.kind).split(" | ")
    return set(members) <= set(_annotation(wide, old.kind).split(" | "))


def _shared_with(result: Return, match: Match) -> Key | None:
    """The argument whose memory a result has."""
    if match.out is not None or result.alias is None:
        return match.out
    labels = set(result.alias.label.split("|"))
    for argument in match.signature.operator.schema.arguments:
        if argument.alias and labels & set(argument.alias.label.split("|")):
            return match.keys.get(argument.name)
    return None


def _aliases(old: Match, new: Match) -> Iterator[Finding]:
    olds, news = (match.signature.operator.schema.returns for match in (old, new))
    for old_result, new_result in zip(olds, news, strict=True):
        before, after = _shared_with(old_result, old), _shared_with(new_result, new)
        if after is not None and after != before:
            words = "the result now shares memory with {}"
            yield Finding("differs", phrase(words, old.parameters[after].name))
        elif before is not None and after is None:
            words = "the result no longer shares memory with {}"
            yield Finding("differs", phrase(words, old.parameters[before].name))


def _rules(old: Match, new: Match) -> Iterator[Finding]:
    if old.out is not None or new.out is not None:
        return
    olds, news = old.signature.operator.rules, new.signature.operator.rules
    for before, after in zip(olds, news, strict=False):
        if before is None or after is None:
            continue
        old_dtype, new_dtype = dtype_of(before.dtype, old), dtype_of(after.dtype, new)
        if old_dtype and new_dtype and old_dtype != new_dtype:
            words = "gives a result of dtype {} instead of {}"
            yield Finding("differs", phrase(words, new_dtype, old_dtype), is_instance=True)
        yield from _shapes(before.shape, after.shape, old, new)
        if old.keys.get(before.condition) != new.keys.get(after.condition):
            yield Finding("differs", phrase("another argument decides whether a result is None"))
        if _kind_of(before.strides) != _kind_of(after.strides):
            yield Finding("unsure", phrase("has another rule for the strides of its result"))


def _kind_of(strides: Apply | ShapeFunction | None) -> object:
    return strides.function if isinstance(strides, Apply) else type(strides)


def _shapes(
    before: Apply | ShapeFunction, after: Apply | ShapeFunction, old: Match, new: Match
) -> Iterator[Finding]:
    if isinstance(before, Apply) and isinstance(after, Apply):
        if formula(before, old) == formula(after, new):
            return
        old_shape, new_shape = shape_of(before, old), shape_of(after, new)
        if old_shape is not None and new_shape is not None and old_shape != new_shape:
            shapes = str(new_shape), str(old_shape)
            yield Finding("differs", phrase(SHAPE_CHANGED, *shapes), is_instance=True)
            return
    elif isinstance(before, ShapeFunction) and isinstance(after, ShapeFunction):
        return  # Its name is no more visible than a kernel's.
    yield Finding("unsure", phrase(SHAPE_UNSURE))


def _status(old: Match, new: Match) -> Iterator[Finding]:
    before, after = old.signature.operator, new.signature.operator
    if after.deprecated and not before.deprecated:
        yield Finding("deprecated", phrase("deprecated"), remark=after.deprecated)
    elif before.deprecated and not after.deprecated:
        yield Finding("added", phrase("no longer deprecated"))
    if before.follows_numpy != after.follows_numpy and old.kind is NUMPY:
        returns = enumerate(after.schema.returns)
        if any(r.type.base == "Tensor" and not has_dimensions(after, i) for i, r in returns):
            words = "a scalar, not an array" if after.follows_numpy else "an array, not a scalar"
            yield Finding("differs", phrase(f"a result without dimensions is now {words}"))
    if before.foreign and not after.foreign:
        yield Finding("added", phrase("now has a kernel"))
