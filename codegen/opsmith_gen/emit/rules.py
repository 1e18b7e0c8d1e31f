"""An operator's `shapes` and `result` rules as C++, in the terms of `csrc/kit/core`."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from .. import typetable
from ..model.library import Operator
from ..model.rules import (
    Apply,
    Dimension,
    DTypeRule,
    Expression,
    Rule,
    ShapeFunction,
    Variable,
    dynamic_in,
    parts_of,
)
from ..model.shapes import Origin
from ..names import python_name
from ..typetable.dtypes import DTYPES
from .render import cpp_real, cpp_string

_DYNAMIC = Apply("dynamic", (None,))
# These need no source file of the kit.
_INLINE = ("like", "size_at", "either", "given", "dynamic")


class Description(NamedTuple):
    result: int
    shape: str
    dtype: str
    strides: str
    may_cast: bool
    condition: str
    plan: list[str]


class SizeCheck(NamedTuple):
    """C++ that says whether a size is wrong, and the arguments of the function that refuses it."""

    is_wrong: str
    refusal: str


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
        shapes = self._operator.shapes
        sizes = [
            *(r.shape for r in rules),
            *(r.fill for r in rules),
            *(d.size for d in shapes.demands),
        ]
        applied = (part for size in sizes if isinstance(size, Apply) for part in parts_of(size))
        needs = {
            "core/rules": any(isinstance(e, Apply) and e.function not in _INLINE for e in applied),
            "core/shapes": bool(self.patterns),
            "core/outputs": bool(self._operator.accumulators),
            "bind/outputs": self.has_plans,
            "core/strides": any(isinstance(r.strides, Apply) for r in rules),
            "core/promotion": any(each.kind not in ("fixed", "same") for each in dtypes),
        }
        return {part for part, is_needed in needs.items() if is_needed}

    @property
    def has_plans(self) -> bool:
        """Whether a result is filled first, or allocated by the kernel."""
        return any(rule.fill is not None or rule.dynamic_sizes for rule in self._rules.values())

    @property
    def patterns(self) -> list[str]:
        """The fields of each `rule::Pattern`. The generated code has them in `patterns`."""
        schema, patterns = self._operator.schema, self._operator.shapes.patterns
        # One tensor that may have any shape needs no check.
        if len(patterns) == 1 and patterns[0].has_batch and not patterns[0].sizes:
            return []
        return [
            f"{schema.index(name)}, {len(sizes)}, {str(has_batch).lower()}, "
            f'"{"input" if name == "self" else python_name(name)}", {cpp_string(text)}'
            for name, has_batch, sizes, text in patterns
        ]

    @property
    def size_checks(self) -> list[SizeCheck]:
        checks = []
        for name, dim, size, needs, origins in self._operator.shapes.demands:
            found = self._expression(Apply("size_at", (Variable(name, name in needs), dim)))
            terms = [*self._all_given(sorted(needs)), f"{found} != {self._expression(size)}"]
            said = ", ".join(map(self._origin, origins))
            checks.append(SizeCheck(" && ".join(terms), f"{self._pattern(name)}, {{{said}}}"))
        return checks

    @property
    def batched(self) -> str:
        """The tensors whose batches are to be broadcast. Empty unless there are several."""
        names = [pattern.argument for pattern in self._operator.shapes.batched]
        marks = (", /*is_written=*/true" * self._operator.schema.argument(n).mutable for n in names)
        items = [f"{{&{self._pattern(n)}{mark}}}" for n, mark in zip(names, marks, strict=True)]
        return ", ".join(items) if items[1:] else ""

    def _pattern(self, argument: str) -> str:
        return f"patterns[{[p.argument for p in self._operator.shapes.patterns].index(argument)}]"

    def _origin(self, origin: Origin) -> str:
        place = f", &{self._pattern(origin.argument)}" if origin.argument else ""
        return (
            f"{{{cpp_string(python_name(origin.name))}, {self._expression(origin.value)}{place}}}"
        )

    def _read_given(self, name: str) -> str:
        schema = self._operator.schema
        type_ = typetable.cpp_type(schema.argument(name).type.required)
        return f"frame.get<{type_}>({schema.index(name)})"

    def _all_given(self, names: Iterable[str]) -> list[str]:
        return [f"frame.has({self._operator.schema.index(name)})" for name in names]

    def _condition(self, name: str) -> str:
        type_ = self._operator.schema.argument(name).type
        terms = self._all_given([name] if type_.is_optional else [])
        if typetable.is_bool(type_.required):
            terms.append(self._expression(Variable(name, type_.is_optional)))
        return " && ".join(terms)

    def _plan(self, index: int, rule: Rule) -> list[str]:
        """The calls that follow the description of a result, which they have as `result`."""
        calls = []
        if rule.fill is not None:
            value = (
                cpp_real(rule.fill) if isinstance(rule.fill, float) else self._expression(rule.fill)
            )
            calls.append(f"rule::fill(frame, result, {value})")
        if rule.dynamic_sizes:
            sizes = ", ".join(map(self._dynamic, rule.dynamic_sizes))
            calls.append(f"rule::leave_open(frame, result, {{{sizes}}})")
        if (slot := self._operator.accumulators.get(index)) is not None:
            calls.append(f"rule::accumulate(frame, result, {slot})")
        return calls

    def _dynamic(self, size: Expression) -> str:
        dynamic = dynamic_in(size)
        most = [each for each in (dynamic.operands if dynamic else ()) if each is not None]
        return f"{{{', '.join(map(self._expression, [size, *most]))}}}"

    @property
    def group_dtypes(self) -> list[tuple[int, str]]:
        """The groups whose dtype a rule gives, each with the C++ for that dtype."""
        return [
            (index, self._group_dtype(index, group.source))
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
                rule.condition and self._condition(rule.condition),
                self._plan(index, rule),
            )
            for index, rule in self._rules.items()
        ]

    def _group_dtype(self, group: int, source: DTypeRule) -> str:
        result = next((index for index, rule in self._rules.items() if rule.dtype == source), None)
        dtype = self._dtype(source, result)
        is_cast = self._operator.follows_numpy
        return f"rule::declared_dtype(frame, {group}, {dtype})" if is_cast else dtype

    def _call(self, function: str) -> str:
        return f"::{self._namespace}::{function}({', '.join(self._reads.values())})"

    def _shape(self, shape: Apply | ShapeFunction) -> str:
        if isinstance(shape, ShapeFunction):
            return self._call(shape.name)
        marked = (_DYNAMIC if dynamic_in(each) else each for each in shape.operands)
        return self._expression(Apply(shape.function, tuple(marked)))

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
            case Variable(name, is_given=True):
                return self._read_given(name)
            case Variable(name) | Dimension(name):
                return self._reads[name]
            case Apply("dynamic"):
                return "rule::kDynamic"
            case Apply("given", operands):
                return " && ".join(
                    self._all_given(v.name for v in operands if isinstance(v, Variable))
                )
            case Apply("either", operands):
                return "({} ? {} : {})".format(*map(self._expression, operands))
            case Apply(function, operands):
                return f"rule::{function}({', '.join(map(self._expression, operands))})"

    def _result_dtype(self, rule: Rule, result: int) -> str:
        group = self._operator.group_of_result(rule.dtype)
        if group is not None and self._operator.groups[group].source:
            return f"frame.dtype({group})"
        return self._dtype(rule.dtype, result)

    def _dtype(self, rule: DTypeRule, result: int | None) -> str:
        # Under NumPy's conventions the default dtype depends on the call's kind of array.
        frame = "frame, " if self._operator.follows_numpy else ""
        match rule.kind:
            case "fixed":
                return f"DType::{DTYPES[rule.names[0]].enumerator}"
            case "same":
                return f"rule::dtype({self._reads[rule.names[0]]})"
            case "promote":
                operands = ", ".join(self._reads[name] for name in rule.names)
                return f"rule::promote{'_in' if frame else ''}({frame}{operands})"
            case "adjusted" if rule.fallback:
                first = frame if rule.names[0] == "floating" else ""
                return f"rule::{rule.names[0]}({first}{self._dtype(rule.fallback, None)})"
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
                return f"rule::default_dtype({frame.rstrip(', ')})"
