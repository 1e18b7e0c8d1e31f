"""The annotations of a signature, for each kind of array that it works on."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .. import typetable
from ..model.library import ArrayKind, Library
from .api import Function, Signature
from .borrowed import Annotator, Variable
from .cases import Case, cases
from .order import covers


class Typed(NamedTuple):
    """`annotations` has an item for each of the signature's `parameters`."""

    signature: Signature
    kind: ArrayKind
    annotations: tuple[str, ...]
    result: str
    variables: tuple[Variable, ...] = ()


def kinds(function: Function, signature: Signature, library: Library) -> tuple[ArrayKind, ...]:
    """The kinds of array that a signature takes. The first applies if a call has no array."""
    if function.is_member:
        return ("own",)
    if any(p.type.base in typetable.ARRAY_TYPES for p in signature.parameters):
        return library.arrays
    return library.arrays[:1]


def overloads(function: Function, library: Library) -> list[Typed]:
    found: list[Typed] = []
    for index, signature in enumerate(function.signatures):
        for kind in kinds(function, signature, library):
            if kind == "own":
                found.append(_own(function, signature, library))
            elif kind == "numpy":
                found += _with_cases(signature, function.signatures[:index])
            else:
                found.append(_borrowed(signature, kind))
    return found


def plain_result(signature: Signature) -> str:
    """The annotation of the result, with `Tensor` for any kind of array."""
    returns = signature.operator.schema.returns
    if signature.result_class:
        return signature.result_class.name
    return _tuple([typetable.result_annotation(result.type) for result in returns])


def _own(function: Function, signature: Signature, library: Library) -> Typed:
    annotations = tuple(typetable.annotation(p.type, p.choices) for p in signature.parameters)
    result = plain_result(signature)
    if function.role == "constructor":
        result = "None"
    elif signature.returns_self:
        result = "Self"
    elif signature.result_class and library.arrays != ("own",):
        count = sum(type_.base == "Tensor" for type_ in signature.result_class.types)
        result = _subscript(result, ["Tensor"] * count)
    return Typed(signature, "own", annotations, result)


def _with_cases(signature: Signature, earlier: Sequence[Signature]) -> Iterator[Typed]:
    """Checkers object to an overload that an earlier one leaves no call."""
    for case in cases(signature):
        if not any(covers(other, case.signature) for other in earlier):
            yield _borrowed(case.signature, "numpy", case)
            if case.takes_all_of(signature):
                return
    yield _borrowed(signature, "numpy")


def _borrowed(signature: Signature, kind: ArrayKind, case: Case | None = None) -> Typed:
    annotator = Annotator(signature, kind, case)
    pairs = list(zip(signature.operator.schema.returns, annotator.arrays, strict=True))
    if signature.result_class:
        tensors = [array for result, array in pairs if result.type.base == "Tensor"]
        result = _subscript(signature.result_class.name, tensors)
    else:
        result = _tuple([typetable.result_annotation(r.type, array) for r, array in pairs])
    return Typed(signature, kind, annotator.parameters, result, annotator.variables)


def _tuple(items: list[str]) -> str:
    if len(items) == 1:
        return items[0]
    return f"tuple[{', '.join(items)}]" if items else "None"


def _subscript(name: str, arguments: list[str]) -> str:
    return f"{name}[{', '.join(arguments)}]" if arguments else name
