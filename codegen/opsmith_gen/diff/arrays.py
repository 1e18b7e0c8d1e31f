"""The dtypes and devices of a call: what an overload makes of them, and which are worth trying."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import chain

from ..model.rules import DTypeRule
from ..model.schema import Constant
from ..samples.calls import Call, Key
from ..samples.values import arrays_in
from ..typetable.dtypes import DEFAULT_DTYPE, adjusted, cast, category, dtype_sets, promoted
from ..typetable.kinds import NUMPY, ArrayKind
from ..typetable.samples import Array, Items, Plain, Sample, constant, literal
from . import shapes
from .changes import Reason
from .dispatch import Match

_DEVICES = ("cpu", "cuda")
_NUMBER_DTYPES = {bool: "bool", int: "int64", float: DEFAULT_DTYPE, complex: "complex64"}


def objection(match: Match) -> Reason | None:
    """Why an overload that takes a call's types raises all the same."""
    operator = match.signature.operator
    if operator.foreign or operator.is_of_struct:
        return None
    device = _device(match)
    if device in _DEVICES and not _all_run_on(device, [match]):
        return Reason("device", item=device)
    if (key := shapes.misfit(match)) is not None:
        return Reason("shape", (match.parameters[key].name,))
    for group in operator.groups:
        found = {
            match.parameters[match.keys[member]].name: _as_cast(member, array, match)
            for member in group.members
            if member in match.keys
            for array in arrays_in(match.call[match.keys[member]])
        }
        for name, dtype in found.items():
            if dtype not in group.dtypes:
                return Reason("dtype", (name,), dtype)
        if len(set(found.values())) > 1:
            first = next(iter(found))
            return Reason("mixture", (first, next(n for n in found if found[n] != found[first])))
        if group.source:
            computed = dtype_of(group.source, match)
            if computed is None and group.source.kind == "function":
                continue
            if computed not in group.dtypes or set(found.values()) - {computed}:
                return Reason("result", item=computed or "")
    return _objection_to_target(match)


def _as_cast(name: str, array: Array, match: Match) -> str:
    """The dtype that the kernel gets, which NumPy's conventions may have cast."""
    operator = match.signature.operator
    index = operator.group_of(name)
    if index is None or not (operator.follows_numpy and match.kind is NUMPY):
        return array.dtype
    keys = [match.keys[each] for each in operator.groups[index].members if each in match.keys]
    given = {key: [each.dtype for each in arrays_in(match.call[key])] for key in keys}
    is_written = {key: match.parameters[key].type.base == "Tensor" for key in keys}
    written = [dtype for key in keys if is_written[key] for dtype in given[key]]
    dtype = cast(written[:1] or operator.groups[index].dtypes, [*chain(*given.values())])
    return array.dtype if dtype is None or is_written[match.keys[name]] else dtype


def _objection_to_target(match: Match) -> Reason | None:
    """A result goes into an array of its dtype. A promoted one may be cast within its category."""
    operator = match.signature.operator
    if match.out is None:
        return None
    for rule, array in zip(operator.rules, arrays_in(match.call[match.out]), strict=False):
        if (
            rule
            and rule.dtype.kind != "function"
            and (dtype := dtype_of(rule.dtype, match)) != array.dtype
        ):
            may_cast = dtype and category(dtype) <= category(array.dtype)
            if not (operator.may_cast(rule) and may_cast):
                return Reason("target", (match.parameters[match.out].name,))
    return None


def _device(match: Match) -> str:
    devices = [array.device for value in match.call.values() for array in arrays_in(value)]
    for parameter in match.signature.bound:
        if parameter.type.base == "Device" and isinstance(value := match.value_of(parameter), str):
            devices.append(value.partition(":")[0])
    return devices[0] if devices else "cpu"


def dtype_of(rule: DTypeRule, match: Match) -> str | None:
    """The dtype that a rule gives for a call. None if the call does not settle it."""
    operator, dtype = match.signature.operator, _dtype_by_rule(rule, match)
    group = operator.group_of_result(rule)
    if dtype and group is not None and operator.follows_numpy and match.kind is NUMPY:
        return cast(operator.groups[group].dtypes, [dtype]) or dtype
    return dtype


def _dtype_by_rule(rule: DTypeRule, match: Match) -> str | None:
    default = match.signature.operator.default_dtype(match.kind)
    if rule.kind in ("fixed", "default"):
        return rule.names[0] if rule.names else default
    if rule.kind in ("adjusted", "function"):
        inner = _dtype_by_rule(rule.fallback, match) if rule.fallback else None
        return inner and adjusted(rule.names[0], inner, default)
    values = [match.argument(name) for name in rule.names]
    if rule.kind == "argument":
        if isinstance(values[0], Constant):
            return values[0].name
        return _dtype_by_rule(rule.fallback, match) if rule.fallback else None
    values = [v[0] if isinstance(v, tuple) and v else v for v in values]
    pairs = zip(rule.names, values, strict=True)
    strong = [_as_cast(name, v, match) for name, v in pairs if isinstance(v, Array)]
    # A number counts only if it is of a higher category than every array.
    highest = max(map(category, strong), default=-1)
    by_class = _NUMBER_DTYPES | {float: default}
    numbers = [by_class[type(v)] for v in values if type(v) in by_class]
    dtypes: list[str | None] = [*strong, *(n for n in numbers if category(n) > highest)]
    return reduce(_promote, dtypes) if dtypes else None


def _promote(left: str | None, right: str | None) -> str | None:
    return left and right and promoted(left, right)


def _dtypes(matches: Sequence[Match]) -> list[str]:
    """Where several dtypes would show a change, the example has the most familiar one."""
    named = (name for match in matches for name in sorted(match.signature.operator.named_dtypes))
    known = [*dtype_sets()["all"], *named]
    return list(dict.fromkeys([DEFAULT_DTYPE, "float64", "int64", "int32", *known]))


def variants(matches: Sequence[Match], kinds: Sequence[ArrayKind]) -> Iterator[Call]:
    """The matches' call with other dtypes, devices, shapes and kinds, the likeliest first."""
    first = matches[0]
    keys = [key for key in first.call if _has_dtype(first, key)]
    sets = [keys, *([key] for key in keys)]
    for match in matches:
        for group in match.signature.operator.groups:
            sets.append([match.keys[name] for name in group.members if name in match.keys])
    key_sets = list(dict.fromkeys(map(tuple, sets)))
    bases = [matches, *([match] for match in matches)] if len(matches) > 1 else [matches]
    seen = set()
    for base in bases:
        usual = {key: _usual_dtype(key, base) for key in keys}
        device, other_device = sorted(_DEVICES, key=lambda name: not _all_run_on(name, base))
        options = [(usual, device, kind) for kind in kinds]
        options.append((usual, other_device, kinds[0]))
        options += [
            (usual | dict.fromkeys(each, dtype), device, kinds[0])
            for dtype in _dtypes(matches)
            for each in key_sets
        ]
        for dtypes, place, kind in options:
            able = (each for each in (kind, *kinds) if _can_have(each, place, dtypes.values()))
            kind = next(able, kind)
            call = _with_arrays(base[0], dtypes, place, kind)
            if call is None:
                continue
            is_usual = (dtypes, place) == (usual, device)
            for each in [
                shapes.suited(call, base),
                *(shapes.variants(call, base) if is_usual else ()),
            ]:
                if (identity := tuple(each.items())) not in seen:
                    seen.add(identity)
                    yield each


def _can_have(kind: ArrayKind, device: str, dtypes: Iterable[str]) -> bool:
    is_there = not kind.needs_gpu if device == "cpu" else kind.has_devices
    return is_there and all(map(kind.has_dtype, dtypes))


def aspect(match: Match) -> tuple[object, ...]:
    """All of a call that bears on what its `variants` do."""
    return tuple(
        (parameter.name, type(match.value_of(parameter)), bool(arrays_in(match.call[key])))
        for key, parameter in match.parameters.items()
        if parameter.type.row.is_array or parameter.type.base in ("ScalarType", "Device")
    )


def _has_dtype(match: Match, key: Key) -> bool:
    value, parameter = match.call[key], match.parameters[key]
    if isinstance(value, Plain):
        return value.atom == "dtype"
    is_input = not match.signature.is_out(parameter)
    return is_input and parameter.type.row.is_array and bool(arrays_in(value))


def _all_run_on(device: str, matches: Sequence[Match]) -> bool:
    operators = [match.signature.operator for match in matches]
    return all(
        op.foreign or op.kernels.keys() & {device.upper(), "any", "Python"} for op in operators
    )


def _usual_dtype(key: Key, matches: Sequence[Match]) -> str:
    allowed = [
        group.dtypes
        for match in matches
        for group in match.signature.operator.groups
        for name in (*group.members, *(group.source.arguments if group.source else ()))
        if match.keys.get(name) == key
    ]
    return next((d for d in _dtypes(matches) if all(d in each for each in allowed)), DEFAULT_DTYPE)


def _with_arrays(match: Match, dtypes: dict[Key, str], device: str, kind: ArrayKind) -> Call | None:
    """The call with these arrays. None if there are no such arrays."""
    call = dict(match.call)
    for key, value in call.items():
        base = match.parameters[key].type.base
        if match.parameters[key].type.row.is_array:
            call[key] = _recast(value, Array(kind, "", dtypes.get(key, DEFAULT_DTYPE), device))
        elif base == "ScalarType" and key in dtypes:
            call[key] = constant("dtype", dtypes[key])
        elif base == "Device" and device != "cpu" and isinstance(value, Plain) and value.python:
            call[key] = literal(device)
    if match.out == "out" and not match.signature.in_place:
        call["out"] = _outputs(replace(match, call=call))
    for array in (array for value in call.values() for array in arrays_in(value)):
        if not _can_have(array.kind, array.device, [array.dtype]):
            return None
    return call


def _recast(value: Sample, model: Array) -> Sample:
    if isinstance(value, Items):
        return replace(value, values=tuple(_recast(item, model) for item in value.values))
    return replace(model, letter=value.letter) if isinstance(value, Array) else value


def _outputs(match: Match) -> Sample:
    """The value of `out=`, with the dtype of each result."""
    out, rules = match.call["out"], match.signature.operator.rules
    if not rules:
        return out
    arrays = [
        replace(array, dtype=(rule and dtype_of(rule.dtype, match)) or array.dtype)
        for array, rule in zip(arrays_in(out), rules, strict=True)
    ]
    return replace(out, values=tuple(arrays)) if isinstance(out, Items) else arrays[0]
