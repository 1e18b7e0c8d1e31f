"""Emits the package's modules for gradients, and for torch's compiler."""

from typing import NamedTuple

from .. import typetable
from ..model.derivatives import Derivative
from ..model.library import Operator
from ..model.schema import Return, Type
from ..names import unused
from ..signatures.api import Api, Parameter
from . import lowering
from .render import render


class _Formula(NamedTuple):
    """`function` is empty if no gradient reaches the inputs."""

    function: str
    slots: tuple[int, ...]
    derivative: Derivative


def emit(api: Api) -> dict[str, str]:
    files = {}
    formulas = _formulas(api)
    if formulas:
        modules = sorted({m for op in formulas for each in op.derivatives for m in each.modules})
        files["_derivatives.py"] = render(
            "package/derivatives.py.j2", formulas=formulas, modules=modules
        )
    if api.registers_with_torch or (formulas and api.library.borrows_tensors):
        functions = [function for function in api.functions if not function.is_member]
        files["_calls.py"] = render(
            "package/calls.py.j2",
            operators={s.operator: None for f in functions for s in f.signatures},
            functions=functions,
            may_cast=_may_cast,
            pattern=_pattern,
            default=_default,
            effects=_effects,
        )
        files["_gradients.py"] = render(
            "package/gradients.py.j2", library=api.library, has_derivatives=bool(formulas)
        )
    if api.registers_with_torch:
        values = {"library": api.library, "registrations": lowering.registrations(api)}
        files["_registration.py"] = render("package/registration.py.j2", **values)
        files["torch.py"] = render("package/torch.py.j2", **values)
    return files


def _formulas(api: Api) -> dict[Operator, list[_Formula]]:
    taken: set[str] = set()
    formulas: dict[Operator, list[_Formula]] = {}
    for operator in api.operators:
        schema = operator.schema
        for derivative in operator.derivatives:
            words = [schema.name.strip("_") or "op", schema.overload, "by", *derivative.inputs]
            name = unused("_".join(filter(None, words)), taken) if derivative.source else ""
            name = name if name.isidentifier() or not name else unused(f"op_{name}", taken)
            taken.add(name or "_")
            slots = tuple(map(schema.index, derivative.inputs))
            formulas.setdefault(operator, []).append(_Formula(name, slots, derivative))
    return formulas


def _may_cast(operator: Operator) -> bool:
    return any(rule and operator.may_cast(rule) for rule in operator.rules)


def _pattern(type_: Type, choices: typetable.Choices = ()) -> tuple[object, ...]:
    """A type as `templates/package/calls.py.j2` reads it."""
    if type_.element is None:
        return ("choice", choices) if choices else (lowering.plain_name(type_),)
    element = _pattern(type_.element, choices)
    if type_.is_optional:
        return ("optional", element)
    return ("list", element, type_.size if typetable.repeats_one_int(type_) else None)


def _default(parameter: Parameter) -> str:
    return lowering.with_constants(parameter.default, parameter.type) or "REQUIRED"


def _effects(operator: Operator) -> tuple[int | None, ...]:
    """For each result, and each other argument that is written, the slot of that argument."""
    schema = operator.schema
    written = (schema.returned_argument(e) if isinstance(e, Return) else e for e in schema.effects)
    return tuple(schema.index(argument.name) if argument else None for argument in written)
