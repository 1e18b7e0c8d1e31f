"""Folds `.out` overloads into the `out=` of their functional twins."""

from collections import defaultdict
from collections.abc import Sequence

from .. import limits
from ..diagnostics import Problem, Report
from ..model.library import Operator
from ..model.schema import TENSOR, Argument, Type

_TENSOR_OPTIONS = frozenset({"dtype", "layout", "device", "pin_memory"})


def fold_outputs(operators: Sequence[Operator], report: Report) -> dict[Operator, Operator]:
    """The `.out` overload of each operator that has one."""
    candidates = defaultdict(list)
    for operator in operators:
        if "function" in operator.variants and not operator.schema.outputs:
            candidates[operator.module, operator.schema.name].append(operator)
    twins: dict[Operator, Operator] = {}
    for out in operators:
        if out.schema.outputs and "function" in out.variants:
            # A function with more overloads than these is an error.
            namesakes = candidates[out.module, out.schema.name][: limits.OVERLOADS + 1]
            free = [op for op in namesakes if op not in twins]
            if twin := next((op for op in free if _are_twins(op, out)), None):
                twins[twin] = out
                with report.collecting():
                    _check_adds_nothing(out, twin)
    return twins


def out_argument(operator: Operator) -> Argument:
    """The `out=` parameter of an operator: a tensor, a list of them, or one for each result."""
    returns = operator.schema.returns
    type_ = returns[0].type if len(returns) == 1 else Type("tuple", TENSOR, len(returns))
    return Argument("out", Type("optional", type_), keyword_only=True)


def _are_twins(functional: Operator, out: Operator) -> bool:
    outputs = out.schema.outputs
    results = [result.type for result in functional.schema.returns]
    if not (functional.foreign or functional.allocates_every_result):
        return False
    if [a.type for a in outputs] != results or [r.type for r in out.schema.returns] != results:
        return False
    if len(results) > 1 and set(results) != {TENSOR}:
        return False
    inputs = [_key(a) for a in out.schema.arguments if a not in outputs]
    arguments = functional.schema.arguments
    if any(a.name == "out" for a in arguments):
        return False
    # The output itself says what the tensor options would.
    return inputs in (
        [_key(a) for a in arguments],
        [_key(a) for a in arguments if not (a.keyword_only and a.name in _TENSOR_OPTIONS)],
    )


def _key(argument: Argument) -> tuple[str, Type, bool]:
    return (argument.name, argument.type, argument.keyword_only)


def _check_adds_nothing(out: Operator, twin: Operator) -> None:
    """One kernel serves both, so whatever else the `.out` entry said would be ignored."""
    if out.foreign or twin.foreign:
        return
    defaults = {a.name: a.default for a in twin.schema.arguments}
    differences = {
        "a default": any(defaults.get(a.name) != a.default for a in out.schema.arguments),
        "`dtypes`": out.groups
        and [g.dtypes for g in out.groups] != [g.dtypes for g in twin.groups],
        "`dispatch`": ("any" not in out.kernels and out.kernels != twin.kernels)
        or out.sparse_kernel not in ("", twin.sparse_kernel),
        "`choices`": out.choices and out.choices != twin.choices,
        "`deprecated`": out.deprecated not in ("", twin.deprecated),
        "`variants`": out.variants != {"function"},
        "`operator`": out.symbol,
    }
    for what, differs in differences.items():
        if differs:
            message = f"`{out.schema.full_name}` differs from `{twin.schema.full_name}` in {what}"
            hint = "an `.out` overload runs its twin's kernel: give it only the same `func`"
            raise Problem(message, hint, out.location)
