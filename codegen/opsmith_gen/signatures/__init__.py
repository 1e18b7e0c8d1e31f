"""The one pass from the model to Python signatures."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from .. import limits, typetable
from ..diagnostics import Problem, Report
from ..model.library import Library, Operator
from ..model.schema import Type
from ..names import camel_case, python_name, unused
from ..typetable.dtypes import DTYPES
from .api import Api, Function, ResultClass
from .checks import (
    check_arrays,
    check_name,
    check_pickling,
    check_special_method,
    check_submodules,
    taken_names,
)
from .derivatives import check_derivatives
from .features import check_features
from .forms import Form, forms
from .order import ordered
from .outputs import fold_outputs


def derive(library: Library, report: Report) -> Api:
    classes, constants = _exports(library)
    exported = taken_names(library, {*classes, *constants}, report)
    twins = fold_outputs(library.operators, report)
    folded = set(twins.values())
    result_classes = _ResultClasses(
        {name for _, name in exported} | {op.schema.name for op in library.operators}
    )
    by_name: dict[tuple[str, Type | None, str], list[Form]] = defaultdict(list)
    setters: list[Form] = []
    for operator in library.operators:
        if operator in folded:
            continue
        out_name = f"{operator.schema.name}.out" if "out" in operator.variants else ""
        out_name = twins[operator].schema.full_name if operator in twins else out_name
        try:
            check_arrays(operator, library)
            found = list(forms(operator, out_name, result_classes.of(operator)))
            for form in found:
                check_name(form, exported)
                check_special_method(form)
        except Problem as problem:
            _reject(problem, operator, report)
            continue
        for form in found:
            if form.role == "setter":
                setters.append(form)
                continue
            owner = None if form.role == "function" else operator.owner
            module = (owner.declared.module if owner.declared else "") if owner else operator.module
            by_name[module, owner, form.name].append(form)
    functions = [
        function
        for (module, _, _), overloads in by_name.items()
        for function in _function(module, overloads, report)
    ]
    _attach_setters(functions, setters, report)
    used = {s.result_class: None for f in functions for s in f.signatures if s.result_class}
    pickling = [f for f in functions if f.is_member and f.signatures[0].operator.is_pickling]
    named = tuple(function for function in functions if function not in pickling)
    api = Api(library, named, tuple(used), classes, constants, tuple(pickling))
    if not report.failed:
        check_derivatives(api, report)
        check_pickling(api, report)
        check_submodules(api, report)
        check_features(api, report)
    return api


def _attach_setters(functions: list[Function], setters: list[Form], report: Report) -> None:
    properties = {(f.owner, f.name): i for i, f in enumerate(functions) if f.role == "property"}
    for name, role, signature in setters:
        if (index := properties.pop((signature.operator.owner, name), None)) is None:
            hint = "a property has one setter at most, and a setter needs a property of its name"
            problem = Problem(
                f"`{name}` cannot have this setter", hint, signature.operator.location
            )
            _reject(problem, signature.operator, report)
        else:
            setter = Function(name, role, functions[index].module, (signature,))
            functions[index] = replace(functions[index], setter=setter)


def _reject(problem: Problem, operator: Operator, report: Report) -> None:
    report.reject(problem, operator.schema.full_name, foreign=operator.foreign)


def _exports(library: Library) -> tuple[tuple[str, ...], dict[str, str]]:
    """The classes that the operators need, and the members of those, each with its class."""
    used = set(typetable.ROWS)
    if not library.has_own_tensor:
        schemas = [operator.schema for operator in library.operators]
        used = {a.type.base for schema in schemas for a in schema.arguments}
        used |= {r.type.base for schema in schemas for r in schema.returns}
        used |= {constant.type.base for constant in library.constants}
    classes = {type_: name for type_, name in typetable.classes().items() if type_ in used}
    constants = {m: name for type_, name in classes.items() for m in typetable.ROWS[type_].members}
    unknown = DTYPES.keys() - set(library.dtypes)
    return tuple(classes.values()), {m: name for m, name in constants.items() if m not in unknown}


def _function(module: str, overloads: list[Form], report: Report) -> Iterator[Function]:
    name, role, first = overloads[0]
    if len(overloads) == 1:
        yield Function(name, role, module, (first,))
        return
    if len(overloads) > limits.OVERLOADS:
        message = f"`{name}` has more than {limits.OVERLOADS} overloads"
        report.error(Problem(message, "rename some of them", first.operator.location))
        return
    signatures = []
    for form in overloads:
        if form.role == role:
            signatures.append(form.signature)
        else:
            hint = f"`{name}` is a {role} at {first.operator.location}: rename one of them"
            problem = Problem(
                f"`{name}` cannot be a {form.role} too", hint, form.signature.operator.location
            )
            _reject(problem, form.signature.operator, report)
    # Of two that take the same calls, one with a kernel wins, and then a declared one.
    signatures.sort(key=lambda signature: (signature.operator.foreign, signature.in_place))
    reachable, shadowed = ordered(signatures)
    for signature, equal in shadowed:
        if not (signature.in_place and role == "operator"):
            other = equal.operator
            message = f"can never match, as `{other.schema.full_name}` takes the same calls"
            hint = f"that one is at {other.location}; merge them, or tell them apart by a type"
            operator = signature.operator
            lead = "" if operator.foreign else f"`{operator.schema.full_name}` "
            lead = f"the `inplace` variant of {lead}" if signature.in_place else lead
            _reject(Problem(lead + message, hint, operator.location), operator, report)
    yield Function(name, role, module, tuple(reachable))


class _ResultClasses:
    """Names a class for each operator's named results. Overloads with equal results share one."""

    def __init__(self, taken: set[str]) -> None:
        self._taken = taken
        self._classes: dict[tuple[str, ResultClass], ResultClass] = {}

    def of(self, operator: Operator) -> ResultClass | None:
        schema = operator.schema
        if (
            operator.is_pickling
            or len(schema.returns) < 2
            or not all(result.name for result in schema.returns)
        ):
            return None
        fields: list[str] = []
        for result in schema.returns:
            # A named tuple refuses fields that start with an underscore.
            field = result.name.lstrip("_")
            fields.append(
                unused(python_name(field if field.isidentifier() else f"v{field}"), fields)
            )
        nameless = ResultClass("", tuple(fields), tuple(result.type for result in schema.returns))
        key = (schema.name, nameless)
        if key not in self._classes:
            name = f"{camel_case(schema.name).lstrip('0123456789')}Result"
            if name in self._taken:
                name = f"{name.removesuffix('Result')}{camel_case(schema.overload)}Result"
            name = unused(name, self._taken)
            self._taken.add(name)
            self._classes[key] = nameless._replace(name=name)
        return self._classes[key]
