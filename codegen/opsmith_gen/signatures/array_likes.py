"""The annotations of a signature under NumPy's conventions, for calls with no other kind of array.

Calls whose arrays settle the dtypes of the results come first, and then one that takes them all.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from .. import typetable
from ..model.library import Operator
from ..model.ranks import has_dimensions
from ..model.rules import Apply, DTypeRule
from ..model.rules import Variable as Named
from ..model.schema import TENSOR, Type
from ..typetable.dtypes import DTYPES, NUMPY_DEFAULT_DTYPE, adjusted, cast, promoted
from ..typetable.types import TENSOR_LIKE
from .api import Parameter, Signature
from .borrowed import Variable, variable_stem
from .cases import is_settled, narrowed, retyped

_NONE = Type("None")
_NATIVE = [name for name, dtype in DTYPES.items() if dtype.numpy]
# For each result its dtype, "" if that is not known, or None for that of the deciding input.
_Results = tuple[str | None, ...]


class Annotated(NamedTuple):
    """`arrays` has, for each result, the annotation of an array in it."""

    signature: Signature
    parameters: tuple[str, ...]
    arrays: list[str]
    variables: tuple[Variable, ...] = ()


def annotations(signature: Signature) -> Iterator[Annotated]:
    rules = _dtype_rules(signature)
    plain = _with_none(signature, ["out"] if signature.out_name else [])
    axes = _optional_axes(signature.operator)
    for each in [_with_none(plain, axes), plain] if axes else [plain]:
        yield from _Calls(each, rules).annotations()
    if signature.out_name:
        yield _with_out(signature)


def _dtype_rules(signature: Signature) -> list[DTypeRule | None]:
    """What gives the dtype of each result, where the types of a call's arguments can tell."""
    operator, schema = signature.operator, signature.operator.schema
    rules: list[DTypeRule | None] = []
    for index, result in enumerate(schema.returns):
        same = schema.returned_argument(result) or schema.viewed_argument(result)
        same = schema.arguments[0] if signature.in_place else same
        rule = operator.rules_by_result.get(index)
        dtype = DTypeRule("same", (same.name,)) if same else rule and rule.dtype
        rules.append(dtype if dtype and is_settled(dtype, operator) else None)
    return rules


def _optional_axes(operator: Operator) -> list[str]:
    """The parameters which, as None, make a result a scalar."""
    shapes = [(index, rule.shape) for index, rule in operator.rules_by_result.items()]
    axes = [
        (i, s.operands[1]) for i, s in shapes if isinstance(s, Apply) and s.function == "reduce"
    ]
    return [
        axis.name
        for index, axis in axes
        if isinstance(axis, Named)
        and operator.schema.argument(axis.name).type.is_optional
        and has_dimensions(operator, index, [axis.name]) is False
    ]


def _with_none(signature: Signature, names: list[str]) -> Signature:
    def changed(parameter: Parameter) -> Parameter:
        default = parameter.argument.default
        is_required = parameter.required or default is None or default.value is not None
        return retyped(parameter, _NONE)._replace(required=is_required)

    bound = [changed(p) if p.argument.name in names else p for p in signature.bound]
    # Python has no required parameter after one with a default, but by keyword.
    has_default = False
    for index, parameter in enumerate(bound):
        is_late = parameter.passing == "keyword" or (has_default and parameter.required)
        if is_late or (index and bound[index - 1].passing == "keyword"):
            bound[index] = parameter._replace(passing="keyword")
        has_default |= not parameter.required
    return replace(signature, bound=tuple(bound))


def _with_out(signature: Signature) -> Annotated:
    *others, out = signature.bound
    is_one = out.type.required == TENSOR
    signature = replace(
        signature, bound=(*others, retyped(out, out.type.required)._replace(required=True))
    )
    array = "NDArray[_OutT]" if is_one else "NDArray[Any]"
    parameters = _parameters(signature, {"out": array})
    arrays = [array] * len(signature.operator.schema.returns)
    return Annotated(signature, parameters, arrays, (Variable("_OutT", "np.generic"),) * is_one)


def _parameters(signature: Signature, arrays: Mapping[str, str]) -> tuple[str, ...]:
    """Those that are not in `arrays` take all that they can."""

    def array(parameter: Parameter) -> str:
        if parameter.argument.name in arrays:
            return arrays[parameter.argument.name]
        if parameter.type.base == TENSOR_LIKE.name:
            return "ArrayLike"
        group = signature.operator.group_of(parameter.argument.name)
        dtypes = () if group is None else signature.operator.groups[group].dtypes
        scalars = [DTYPES[name].numpy or "" for name in dtypes]
        return f"NDArray[{' | '.join(scalars) if scalars and all(scalars) else 'Any'}]"

    return tuple(typetable.annotation(p.type, p.choices, array(p)) for p in signature.parameters)


class _Calls:
    """The calls of a signature that have no `out=`."""

    def __init__(self, signature: Signature, rules: list[DTypeRule | None]) -> None:
        self._signature = signature
        self._operator = operator = signature.operator
        self._rules = rules
        self._named = {name for rule in rules if rule for name in rule.arguments}
        self._written = {p.argument.name for p in signature.bound if p.type.base == "Tensor"}
        self._deciders = {
            name: self._deciders_of(name)
            for name in sorted(self._named)
            if operator.schema.argument(name).type.row.is_array
        }
        self._inputs = list(dict.fromkeys(n for names in self._deciders.values() for n in names))

    def _deciders_of(self, name: str) -> list[str]:
        """A group is cast as one, and to the dtype of a member that is written and always given."""
        group = self._operator.group_of(name)
        members = [name] if group is None else list(self._operator.groups[group].members)
        required = (n for n in members if not self._operator.schema.argument(n).type.is_optional)
        return [n for n in required if n in self._written][:1] or members

    def annotations(self) -> Iterator[Annotated]:
        bound = (
            narrowed(p) if p.argument.name in self._named else p for p in self._signature.bound
        )
        narrow = replace(self._signature, bound=tuple(bound))
        cases = self._cases()
        outcomes = {self._results(dtype) for dtypes in cases.values() for dtype in dtypes}
        unknown: _Results = tuple(
            r.names[0] if r and r.kind == "fixed" else "" for r in self._rules
        )
        if len(outcomes) == 1 and all(self._takes_no_other(name) for name in self._inputs):
            (results,) = outcomes
            yield Annotated(narrow, _parameters(narrow, {}), self._arrays(results or unknown, ""))
            if narrow.bound == self._signature.bound:
                return
        else:
            # For an array of unknown dtype a checker may take the first, which should assume none.
            for (results, _), dtypes in sorted(cases.items(), key=lambda item: any(item[0][0])):
                yield self._case(narrow, results, dtypes)
        any_array = dict.fromkeys(self._written.intersection(self._inputs), "NDArray[Any]")
        parameters = _parameters(self._signature, any_array)
        yield Annotated(self._signature, parameters, self._arrays(unknown, ""))

    def _takes_no_other(self, name: str) -> bool:
        """Whether every dtype that the argument can end up with is NumPy's own."""
        group = self._operator.group_of(name)
        return group is not None and set(self._operator.groups[group].dtypes) <= set(_NATIVE)

    def _cases(self) -> dict[tuple[_Results, object], list[str]]:
        """NumPy's dtypes, by what follows if the deciding inputs have them."""
        first = self._operator.schema.argument(self._inputs[0]).type if self._inputs else None
        is_alone = len(self._inputs) == 1 and first is not None and not first.required.element
        cases: dict[tuple[_Results, object], list[str]] = defaultdict(list)
        for dtype in _NATIVE:
            if (results := self._results(dtype)) is None:
                continue
            if is_alone:
                cases[tuple(None if each == dtype else each for each in results), ()].append(dtype)
            else:
                # Several inputs may mix the dtypes of a case, which must then be cast alike.
                cases[results, tuple(self._cast(n, dtype) for n in self._deciders)].append(dtype)
        return cases

    def _cast(self, name: str, dtype: str) -> str | None:
        group = self._operator.group_of(name)
        if group is None:
            return dtype
        declared = self._operator.groups[group].dtypes
        is_fixed = (
            not self._written.isdisjoint(self._deciders[name][:1])
            and len(self._deciders[name]) == 1
        )
        return None if is_fixed and dtype not in declared else cast(declared, [dtype])

    def _results(self, dtype: str) -> _Results | None:
        """None if a call in which the deciding inputs have this dtype is refused."""
        dtypes = {name: self._cast(name, dtype) for name in self._deciders}
        results = []
        for rule in self._rules:
            result = _dtype(rule, dtypes) if rule else ""
            group = self._operator.group_of_result(rule) if rule and result else None
            if result and group is not None:
                result = cast(self._operator.groups[group].dtypes, [result])
            results.append(result)
        return None if None in (*results, *dtypes.values()) else tuple(results)

    def _case(self, signature: Signature, results: _Results, dtypes: list[str]) -> Annotated:
        scalars = [DTYPES[name].numpy or "" for name in dtypes]
        scalar, variables = " | ".join(scalars), []
        if None in results and dtypes[1:]:
            variables.append(Variable(f"_{variable_stem(scalars)}T", scalar))
            scalar = variables[0].name
        parameters = _parameters(signature, dict.fromkeys(self._inputs, f"NDArray[{scalar}]"))
        return Annotated(signature, parameters, self._arrays(results, scalar), tuple(variables))

    def _arrays(self, results: _Results, own: str) -> list[str]:
        are_none = [p.argument.name for p in self._signature.bound if p.type == _NONE]
        schema, arrays = self._operator.schema, []
        for index, dtype in enumerate(results):
            scalar = own if dtype is None else (dtype and DTYPES[dtype].numpy) or "Any"
            is_array = has_dimensions(self._operator, index, are_none)
            if self._signature.in_place or schema.returned_argument(schema.returns[index]):
                is_array = True
            elif index in self._operator.accumulators:
                is_array = is_array or None
            # `Any` stands for the scalar, so that a checker allows all that an array does.
            array = f"NDArray[{scalar}]"
            arrays.append({True: array, False: scalar, None: f"{array} | Any"}[is_array])
        return arrays


def _dtype(rule: DTypeRule, dtypes: Mapping[str, str | None]) -> str | None:
    """What a settled rule gives. None if the call is refused."""
    if rule.fallback:
        inner = _dtype(rule.fallback, dtypes)
        is_adjusted = inner and rule.kind == "adjusted"
        return (
            adjusted(rule.names[0], inner, NUMPY_DEFAULT_DTYPE) if inner and is_adjusted else inner
        )
    if rule.kind in ("fixed", "default"):
        return rule.names[0] if rule.names else NUMPY_DEFAULT_DTYPE
    return reduce(lambda a, b: a and b and promoted(a, b), [dtypes[name] for name in rule.names])
