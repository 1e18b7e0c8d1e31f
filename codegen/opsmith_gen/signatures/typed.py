"""The annotations of a signature, for each kind of array that it works on."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .. import typetable
from ..model.library import Library
from ..typetable.kinds import OWN, ArrayKind
from .api import Function, Signature
from .borrowed import Annotator, Variable
from .cases import Case, cases
from .order import covers


class Overload(NamedTuple):
    """`annotations` has an item for each of the signature's `parameters`."""

    signature: Signature
    kind: ArrayKind
    annotations: tuple[str, ...]
    result: str
    variables: tuple[Variable, ...] = ()


def kinds(function: Function, signature: Signature, library: Library) -> tuple[ArrayKind, ...]:
    """The kinds of array that a signature takes. The first applies if a call has no array."""
    if function.is_member:
        return (OWN,)
    if any(p.type.row.is_array for p in signature.parameters):
        return library.kinds
    return library.kinds[:1]


def overloads(function: Function, library: Library) -> list[Overload]:
    found: list[Overload] = []
    for index, signature in enumerate(function.signatures):
        for kind in kinds(function, signature, library):
            if kind.is_own:
                found.append(_own(function, signature, library))
            elif kind.shows_dtype:
                found += _with_cases(signature, kind, function.signatures[:index])
            else:
                found.append(_borrowed(signature, kind))
    return found


def plain_result(signature: Signature) -> str:
    """The annotation of the result, with `Tensor` for any kind of array."""
    returns = signature.operator.schema.returns
    if signature.result_class:
        return signature.result_class.name
    return _tuple([typetable.result_annotation(result.type) for result in returns])


def _own(function: Function, signature: Signature, library: Library) -> Overload:
    annotations = tuple(typetable.annotation(p.type, p.choices) for p in signature.parameters)
    result = plain_result(signature)
    if function.role == "constructor":
        result = "None"
    elif signature.returns_self:
        result = "Self"
    elif signature.result_class and library.borrows_arrays:
        count = sum(type_.base == "Tensor" for type_ in signature.result_class.types)
        result = _subscript(result, ["Tensor"] * count)
    return Overload(signature, OWN, annotations, result)


def _with_cases(
    signature: Signature, kind: ArrayKind, earlier: Sequence[Signature]
) -> Iterator[Overload]:
    """Checkers object to an overload that an earlier one leaves no call."""
    for case in cases(signature):
        if not any(covers(other, case.signature) for other in earlier):
            yield _borrowed(case.signature, kind, case)
            if case.takes_all_of(signature):
                return
    yield _borrowed(signature, kind)


def _borrowed(signature: Signature, kind: ArrayKind, case: Case | None = None) -> Overload:
    annotator = Annotator(signature, kind, case)
    pairs = list(zip(signature.operator.schema.returns, annotator.arrays, strict=True))
    if signature.result_class:
        tensors = [array for result, array in pairs if result.type.base == "Tensor"]
        result = _subscript(signature.result_class.name, tensors)
    else:
        result = _tuple([typetable.result_annotation(r.type, array) for r, array in pairs])
    return Overload(signature, kind, annotator.parameters, result, annotator.variables)


def _tuple(items: list[str]) -> str:
    if len(items) == 1:
        return items[0]
    return f"tuple[{', '.join(items)}]" if items else "None"


def _subscript(name: str, arguments: list[str]) -> str:
    return f"{name}[{', '.join(arguments)}]" if arguments else name
