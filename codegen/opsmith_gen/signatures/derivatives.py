"""Holds the calls in formulas against the library's signatures."""

from graphlib import CycleError, TopologicalSorter

from ..diagnostics import Problem, Report, Vocabulary, suggest
from ..model.derivatives import Use
from ..model.library import Operator
from .api import Api, Function, Signature
from .spelling import synopsis


def check_derivatives(api: Api, report: Report) -> None:
    known: dict[str, dict[str, Function]] = {"function": {}, "method": {}, "property": {}}
    for function in api.functions:
        if function.role in known and (function.is_of_tensor or not function.is_member):
            known[function.role][function.name if function.is_member else function.path] = function
    vocabularies = {role: Vocabulary(names) for role, names in known.items()}
    fields = {field for record in api.result_classes for field in record.fields}
    declared = {f.name for f in api.functions if f.is_member and not f.is_of_tensor}
    constants = {*api.constants, *(c.name for c in api.library.constants if not c.module)}
    writers = {
        a.type.base: op
        for op in api.operators
        for a in op.schema.arguments
        if a.mutable and a.type.holds_objects
    }
    for operator in api.operators:
        with report.collecting():
            _check_saved(operator, writers)
        uses = [use for derivative in operator.derivatives for use in derivative.uses]
        for use in (*uses, *(operator.formula.uses if operator.formula else ())):
            if use.role == "constant":
                if use.name not in constants:
                    hint = suggest(
                        use.name, [*constants, *(a.name for a in operator.schema.arguments)]
                    )
                    report.error(Problem(f"unknown name `{use.name}`", hint, use.location))
                continue
            # The members of a borrowed array are those of its own package.
            is_ours = use.role == "function" or not (
                api.library.borrows_arrays or use.name in declared
            )
            if is_ours and not (use.role == "property" and use.name in fields):
                with report.collecting():
                    _check(use, known[use.role], vocabularies[use.role])
    with report.collecting():
        _check_cycles(api, known["function"])


def _check_cycles(api: Api, functions: dict[str, Function]) -> None:
    """Only through functions of one overload, since a call may mean another."""
    alone = {
        name: f.signatures[0].operator for name, f in functions.items() if len(f.signatures) == 1
    }
    calls = {
        name: [use.name for use in operator.formula.uses if use.role == "function"]
        for name, operator in alone.items()
        if operator.formula
    }
    try:
        TopologicalSorter(calls).prepare()
    except CycleError as error:
        name = error.args[1][0]
        hint = "give one of these a kernel: " + ", ".join(dict.fromkeys(error.args[1]))
        raise Problem(f"`{name}` is defined by itself", hint, alone[name].location) from None


def _check_saved(operator: Operator, writers: dict[str, Operator]) -> None:
    slots = {saved.slot for each in operator.derivatives for saved in each.saved}
    for slot, argument in enumerate(operator.schema.arguments):
        if slot in slots and (writer := writers.get(argument.type.base)):
            hint = f"`{writer.schema.full_name}` could change it before the gradient is computed"
            raise Problem(f"a formula cannot use `{argument.name}`", hint, operator.location)


def _check(use: Use, known: dict[str, Function], vocabulary: Vocabulary) -> None:
    function = known.get(use.name)
    if function is None:
        message = f"the library has no {use.role} `{use.name}`"
        raise Problem(message, vocabulary.suggest(use.name), use.location)
    signatures = [signature for signature in function.signatures if _takes(signature, use)]
    if not signatures:
        hint = "write " + " or ".join(f"`{synopsis(function, s)}`" for s in function.signatures)
        raise Problem(f"`{use.name}` does not take these arguments", hint, use.location)
    if "out" in use.keywords or all(map(_writes, signatures)):
        hint = "others may still need the tensor: use an operator that makes a new one"
        raise Problem("a formula cannot change a tensor in place", hint, use.location)


def _writes(signature: Signature) -> bool:
    return signature.in_place or any(p.argument.mutable for p in signature.bound)


def _takes(signature: Signature, use: Use) -> bool:
    """Whether the numbers and names of the arguments suit it. Their types are not known."""
    placed = signature.positional
    count = use.positional
    if count is None:
        count = sum(parameter.name not in use.keywords for parameter in placed)
    if count > len(placed) and not signature.has_varargs:
        return False
    rest = [p for p in signature.parameters if p not in placed[:count]]
    named = {p.name for p in rest if p.takes_keyword}
    return {p.name for p in rest if p.required} <= set(use.keywords) <= named
