"""The annotations of a signature, for each kind of array that it works on."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .. import typetable
from ..model.library import Library
from ..model.schema import TENSOR
from ..typetable.dtypes import DTYPES
from ..typetable.kinds import NUMPY, OWN, ArrayKind
from . import array_likes
from .api import Function, Signature
from .borrowed import Annotator, Variable
from .cases import Case, cases
from .deferral import obstacle, without_targets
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
    if function.is_of_tensor:
        return (OWN,)
    if any(p.type.row.is_array for p in signature.parameters):
        is_refused = any(kind.is_deferred for kind in library.kinds) and obstacle(signature)
        return tuple(kind for kind in library.kinds if not (kind.is_deferred and is_refused))
    return library.kinds[:1]


def overloads(function: Function, library: Library) -> list[Overload]:
    found: list[Overload] = []
    for index, signature in enumerate(function.signatures):
        converts = signature.operator.follows_numpy and not function.is_of_tensor
        # Another kind's array is an ArrayLike too. And pyright explains a refusal by the last
        # overload, which for a wrong dtype should be NumPy's.
        is_last = converts or any(p.type == TENSOR and p.required for p in signature.parameters)
        for kind in sorted(
            kinds(function, signature, library), key=lambda k: is_last and k is NUMPY
        ):
            if kind.is_own:
                found.append(_own(signature, library))
            elif converts and kind is NUMPY:
                found += _converting(signature, function.signatures[:index])
            elif kind.shows_dtype:
                found += _with_cases(signature, kind, function.signatures[:index])
            else:
                taken = without_targets(signature) if kind.is_deferred else signature
                found.append(_borrowed(taken, kind))
    if function.role in ("property", "setter"):
        # These have no overloads. The last takes every call of its kind.
        widest = {each.kind: each for each in found}.values()
        columns = zip(*(each.annotations for each in widest), strict=True)
        found = [found[-1]._replace(annotations=tuple(" | ".join(each) for each in columns))]
    return [each._replace(result=_as_member(function, each)) for each in found]


def _as_member(function: Function, overload: Overload) -> str:
    if function.role == "constructor":
        return "None"
    return "Self" if overload.signature.returns_self else overload.result


def plain_result(signature: Signature) -> str:
    """The annotation of the result, with `Tensor` for any kind of array."""
    returns = signature.operator.schema.returns
    if signature.result_class:
        return signature.result_class.name
    return _result(signature, ["Tensor"] * len(returns))


def _own(signature: Signature, library: Library) -> Overload:
    annotations = tuple(typetable.annotation(p.type, p.choices) for p in signature.parameters)
    result = plain_result(signature)
    if signature.result_class and library.borrows_arrays:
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
                break
    else:
        yield _borrowed(signature, kind)
    # To a checker, an array of one of ml_dtypes' types has any dtype.
    native = {name for name in DTYPES if kind.has_dtype(name)}
    groups = [set(group.dtypes) if group.members else native for group in signature.operator.groups]
    untold = [
        i for i, each in enumerate(groups) if each - native and set() < native & each < native
    ]
    if untold:
        yield _borrowed(signature, kind, untold=untold)


def _converting(signature: Signature, earlier: Sequence[Signature]) -> Iterator[Overload]:
    for narrow, annotations, arrays, variables in array_likes.annotations(signature):
        if not any(covers(other, narrow) for other in earlier):
            yield Overload(narrow, NUMPY, annotations, _result(narrow, arrays), variables)


def _borrowed(
    signature: Signature, kind: ArrayKind, case: Case | None = None, untold: Sequence[int] = ()
) -> Overload:
    annotator = Annotator(signature, kind, case, untold)
    result = _result(signature, annotator.arrays)
    return Overload(signature, kind, annotator.parameters, result, annotator.variables)


def _result(signature: Signature, arrays: Sequence[str]) -> str:
    pairs = list(zip(signature.operator.schema.returns, arrays, strict=True))
    if signature.result_class:
        tensors = [array for result, array in pairs if result.type.base == "Tensor"]
        return _subscript(signature.result_class.name, tensors)
    if signature.iterates and (item := pairs[0][0].type.element):
        return f"Iterator[{typetable.result_annotation(item, arrays[0])}]"
    return _tuple([typetable.result_annotation(r.type, array) for r, array in pairs])


def _tuple(items: list[str]) -> str:
    if len(items) == 1:
        return items[0]
    return f"tuple[{', '.join(items)}]" if items else "None"


def _subscript(name: str, arguments: list[str]) -> str:
    return f"{name}[{', '.join(arguments)}]" if arguments else name
