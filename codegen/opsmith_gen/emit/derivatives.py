"""Emits the formulas of `derivatives`, with a table of what each needs, and those of `equals`."""

from typing import NamedTuple

from .. import modules
from ..model.derivatives import Derivative
from ..model.library import Operator
from ..names import unused
from ..signatures.api import Api
from .render import render


class _Formula(NamedTuple):
    """`function` is empty if no gradient reaches the inputs."""

    function: str
    slots: tuple[int, ...]
    derivative: Derivative


def emit(api: Api) -> dict[str, str]:
    return _derivatives(api) | _definitions(api)


def _definitions(api: Api) -> dict[str, str]:
    records = {s.operator: s.result_class for f in api.entry_points for s in f.signatures}
    rows = [
        (str(op.kernel).partition(".")[2], op.formula, records[op]) for op in records if op.formula
    ]
    imported = {module for _, formula, _ in rows for module in formula.modules}
    imported |= {modules.OPS for _, _, record in rows if record}
    text = render("package/formulas.py.j2", rows=rows, modules=sorted(imported)) if rows else ""
    return {f"{modules.FORMULAS}.py": text} if rows else {}


def _derivatives(api: Api) -> dict[str, str]:
    formulas = _formulas(api)
    if not (formulas and (api.library.borrows_tensors or api.library.is_runtime)):
        return {}
    imported = sorted({m for op in formulas for each in op.derivatives for m in each.modules})
    text = render("package/derivatives.py.j2", formulas=formulas, modules=imported)
    return {f"{modules.DERIVATIVES}.py": text}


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
