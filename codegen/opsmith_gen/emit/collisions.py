"""Finds C++ names that a library's declarations would give two meanings."""

from collections.abc import Iterator
from typing import NamedTuple

from .. import typetable
from ..diagnostics import Problem, Report
from ..model.library import Operator
from ..names import cpp_name
from ..signatures.api import Api
from .enums import Enum, name_enums
from .kernels import Kernel
from .scope import importable


class _Declaration(NamedTuple):
    """`is_shared` if the user chose the name, and so may mean one function for two operators."""

    name: str
    parameters: tuple[str, ...]
    result: str
    is_shared: bool


def check_cpp_names(api: Api, report: Report) -> None:
    operators = [
        op
        for op in api.operators
        if (op.kernel or op.cuda_kernel) and not (op.builtin or op.is_in_python)
    ]
    enums = name_enums(operators)
    types = _type_names(api, enums, report)
    seen: dict[tuple[str, tuple[str, ...]], tuple[_Declaration, Operator]] = {}
    for operator in operators:
        kernels = [
            Kernel(operator, api.library.name, enums, on_cuda=each) for each in (False, True)
        ]
        for new in dict.fromkeys(
            d for kernel in kernels if kernel.name for d in _declarations(kernel)
        ):
            old, other = seen.setdefault((new.name, new.parameters), (new, operator))
            is_one = old is new or (old.result == new.result and (old.is_shared or new.is_shared))
            if new.name in types or not is_one:
                user = types.get(new.name, other.schema.full_name)
                message = f"the C++ name `{new.name}` has another meaning for `{user}`"
                hint = "give the kernel a name of its own, with `dispatch: {CPU: ...}`"
                report.error(Problem(message, hint, operator.location))


def _type_names(
    api: Api, enums: dict[tuple[Operator, str], Enum], report: Report
) -> dict[str, str]:
    """Each name in `kernels.h` that no kernel may have, with what has it."""
    types = {e.name: op.schema.full_name for (op, _), e in enums.items() if not e.is_declared}
    library, in_stubs = api.library, {*importable(), *typetable.classes().values(), "opsmith"}
    named = [(each.declared.name, each.location) for each in library.types]
    constants = [(cpp_name(c.key), c.location) for c in library.constants if c.is_in_cpp]
    for name, location in [*named, *constants]:
        if name in types or (name in in_stubs and (name, location) in named):
            hint = (
                f"the choices of `{types[name]}` have" if name in types else "generated code uses"
            )
            report.error(
                Problem(f"the name `{name}` is taken", f"{hint} it: choose another", location)
            )
        types[name] = name
    return types


def _declarations(kernel: Kernel) -> Iterator[_Declaration]:
    untyped = tuple(operand.declared for operand in kernel.untyped_operands)
    for function, result in kernel.rules.functions.items():
        yield _Declaration(function, untyped, result, True)
    if kernel.operator.has_second_kernel:
        yield _Declaration(kernel.operator.sparse_kernel, untyped, kernel.sparse_return_type, True)
    parameters = tuple(operand.declared for operand in kernel.operands)
    is_chosen = kernel.name != kernel.operator.schema.default_kernel
    yield _Declaration(str(kernel.name), parameters, kernel.return_type, is_chosen)
