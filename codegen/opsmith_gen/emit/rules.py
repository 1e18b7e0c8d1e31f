"""An operator's `result` rules as C++, in the terms of `csrc/kit/core/rules.h`."""

from collections.abc import Mapping
from typing import NamedTuple

from ..model.library import Operator
from ..model.rules import Apply, DTypeRule, Expression, Rule, ShapeFunction, Variable
from ..typetable.dtypes import DTYPES


class Description(NamedTuple):
    result: int
    shape: str
    dtype: str
    strides: str
    may_cast: bool


class RuleCode:
    """`reads` has the C++ that gives each argument, with tensors untyped, in the schema's order."""

    def __init__(self, operator: Operator, namespace: str, reads: Mapping[str, str]) -> None:
        self._operator = operator
        self._namespace = namespace
        self._reads = reads
        self._rules = operator.rules_by_result

    @property
    def functions(self) -> dict[str, str]:
        """The library's own functions that the rules name, each with its result type."""
        rules = self._rules.values()
        shapes = (shape for rule in rules for shape in (rule.shape, rule.strides))
        found = {s.name: "opsmith::Shape" for s in shapes if isinstance(s, ShapeFunction)}
        for dtype in (*(r.dtype for r in rules), *(g.source for g in self._operator.groups)):
            while dtype and dtype.fallback:
                dtype = dtype.fallback
            if dtype and dtype.kind == "function":
                found[dtype.names[0]] = "opsmith::DType"
        return found

    @property
    def device_slot(self) -> int | None:
        """That of the argument that says where to allocate, if there is one."""
        for slot, argument in enumerate(self._operator.schema.arguments if self._rules else ()):
            if argument.name == "device" and argument.type.required.name == "Device":
                return slot
        return None

    @property
    def parts(self) -> set[str]:
        """The files of the kit that the rules need. `like(x)` needs none."""
        rules = self._rules.values()
        dtypes = [*(r.dtype for r in rules), *(g.source for g in self._operator.groups if g.source)]
        needs = {
            "core/rules": any(
                isinstance(r.shape, Apply) and r.shape.function != "like" for r in rules
            ),
            "core/strides": any(isinstance(r.strides, Apply) for r in rules),
            "core/promotion": any(each.kind not in ("fixed", "same") for each in dtypes),
        }
        return {part for part, is_needed in needs.items() if is_needed}

    @property
    def group_dtypes(self) -> list[tuple[int, str]]:
        """The groups whose dtype a rule gives, each with the C++ for that dtype."""
        return [
            (index, self._dtype(group.source, self._first_result_with(group.source)))
            for index, group in enumerate(self._operator.groups)
            if group.source
        ]

    @property
    def descriptions(self) -> list[Description]:
        return [
            Description(
                index,
                self._shape(rule.shape),
                self._result_dtype(rule, index),
                self._strides(rule),
                self._operator.may_cast(rule),
            )
            for index, rule in self._rules.items()
        ]

    def _first_result_with(self, dtype: DTypeRule) -> int | None:
        return next((index for index, rule in self._rules.items() if rule.dtype == dtype), None)

    def _call(self, function: str) -> str:
        return f"::{self._namespace}::{function}({', '.join(self._reads.values())})"

    def _shape(self, shape: Apply | ShapeFunction) -> str:
        return (
            self._call(shape.name) if isinstance(shape, ShapeFunction) else self._expression(shape)
        )

    def _strides(self, rule: Rule) -> str:
        """Empty for a contiguous result. The generated code has its shape in `shape`."""
        if isinstance(rule.strides, Apply):
            operands = ", ".join(map(self._expression, rule.strides.operands))
            return f"rule::{rule.strides.function}(shape, {operands})"
        return self._call(rule.strides.name) if rule.strides else ""

    def _expression(self, expression: Expression) -> str:
        match expression:
            case None:
                return "std::nullopt"
            case bool():
                return str(expression).lower()
            case int():
                return f"std::int64_t{{{expression}}}"
            case Variable(name):
                return self._reads[name]
            case Apply(function, operands):
                return f"rule::{function}({', '.join(map(self._expression, operands))})"

    def _result_dtype(self, rule: Rule, result: int) -> str:
        group = self._operator.group_of_result(rule.dtype)
        if group is not None and self._operator.groups[group].source:
            return f"frame.dtype({group})"
        return self._dtype(rule.dtype, result)

    def _dtype(self, rule: DTypeRule, result: int | None) -> str:
        match rule.kind:
            case "fixed":
                return f"DType::{DTYPES[rule.names[0]].enumerator}"
            case "same":
                return f"rule::dtype({self._reads[rule.names[0]]})"
            case "promote":
                return f"rule::promote({', '.join(self._reads[name] for name in rule.names)})"
            case "adjusted" if rule.fallback:
                return f"rule::{rule.names[0]}({self._dtype(rule.fallback, None)})"
            case "function":
                return self._call(rule.names[0])
            case "argument" if rule.fallback:
                otherwise = self._dtype(rule.fallback, None)
                if rule.fallback.kind != "same" and result is not None:
                    otherwise = f"frame.dtype_of_target({result}, {otherwise})"
                return f"{self._reads[rule.names[0]]}.value_or({otherwise})"
            case "argument":
                return self._reads[rule.names[0]]
            case _:
                return "rule::default_dtype()"
