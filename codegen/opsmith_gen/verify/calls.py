"""A call as text, which a worker runs and the checkers read."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from ..samples.calls import RECEIVER, CallFormatter, Key
from ..signatures.api import Function, Parameter, Signature
from ..typetable.kinds import OWN
from ..typetable.samples import Plain
from .operators import Form, forms
from .values import Value, Values, Variable

# A value for some of a signature's parameters, by name. The object before the dot is `self`.
Arguments: TypeAlias = Mapping[str, Value]
Call: TypeAlias = Mapping[Key, Value]


class Statement(NamedTuple):
    """A line of Python.

    Attributes:
        target: The variable that an assignment rebinds or changes. Empty for an expression.
        limit: Why no stub of the library can make this line keep the promise, if none can.
    """

    source: str
    variables: tuple[Variable, ...]
    target: str = ""
    limit: str = ""


def arranged(signature: Signature, arguments: Arguments, by_position: int) -> dict[Key, Value]:
    """The call that passes the first arguments by position, and the others by name if it can."""
    call: dict[Key, Value] = {}
    if signature.has_self:
        call[RECEIVER] = arguments["self"]
    for index, parameter in enumerate(signature.parameters):
        if parameter.name in arguments:
            may_be_placed = index < by_position and parameter.passing != "keyword"
            is_placed = may_be_placed or not parameter.takes_keyword
            call[index if is_placed else parameter.name] = arguments[parameter.name]
    return call


def needed(signature: Signature, arguments: Arguments, beside: Parameter | None) -> Arguments:
    """Those of the arguments that a call must have, and has to have if it gives `beside`."""
    is_placed = beside is not None and beside.passing == "positional_only"
    earlier = signature.bound[: signature.bound.index(beside)] if is_placed else ()
    return {p.name: arguments[p.name] for p in signature.bound if p.required or p in earlier}


def statement(
    function: Function, call: Call, values: Values, form: Form | None = None
) -> Statement:
    arrays = {array.name: array for value in call.values() for array in value.arrays}
    variables = tuple(
        Variable(n, values.annotation(a), values.recipe(a)) for n, a in arrays.items()
    )
    variables += tuple(dict.fromkeys(each for value in call.values() for each in value.objects))
    if function.role == "operator":
        form = form or forms(function)[0]
        this, other = call[RECEIVER].source, call[0]
        target = this if form.is_augmented else ""
        limit = form.limit(function, other, is_array_like=values.is_array_like)
        return Statement(form.spell(this, other.source), variables, target, limit)
    # Python wants the positional arguments first.
    keys = sorted(call, key=lambda key: isinstance(key, str))
    spelt = {key: Plain("", call[key].source, None) for key in keys}
    source = CallFormatter(values.package, OWN).example(function, spelt).source
    target = call[RECEIVER].source if function.role == "setter" else ""
    return Statement(source, variables, target, max((v.limit for v in call.values()), default=""))
