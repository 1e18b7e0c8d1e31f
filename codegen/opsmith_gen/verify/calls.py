"""A call as text, which a worker runs and the checkers read."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from ..diff.calls import AUGMENTED, RECEIVER, REFLECTED, Key, Speller
from ..diff.values import Plain
from ..model.library import BINARY_OPERATORS, COMPARISONS
from ..signatures.api import Function, Parameter, Signature
from .values import Value, Values

# A value for some of a signature's parameters, by name. The object before the dot is `self`.
Arguments: TypeAlias = Mapping[str, Value]
Call: TypeAlias = Mapping[Key, Value]

_SYMBOLS = {f"__{stem}__": symbol for symbol, stem in (BINARY_OPERATORS | COMPARISONS).items()}


class Variable(NamedTuple):
    name: str
    annotation: str
    recipe: str


class Statement(NamedTuple):
    """`target` is the variable that an augmented assignment rebinds. Empty for an expression."""

    source: str
    variables: tuple[Variable, ...]
    target: str = ""


def arranged(signature: Signature, arguments: Arguments, by_position: int) -> dict[Key, Value]:
    """The call that passes the first arguments by position, and the others by name if it can."""
    call: dict[Key, Value] = {}
    if signature.bound and signature.bound[0].passing == "self":
        call[RECEIVER] = arguments["self"]
    for index, parameter in enumerate(signature.parameters):
        if parameter.name in arguments:
            is_unnamed = parameter.passing in ("positional_only", "varargs")
            is_placed = is_unnamed or (index < by_position and parameter.passing != "keyword")
            call[index if is_placed else parameter.name] = arguments[parameter.name]
    return call


def needed(signature: Signature, arguments: Arguments, beside: Parameter | None) -> Arguments:
    """Those of the arguments that a call must have, and has to have if it gives `beside`."""
    is_placed = beside is not None and beside.passing == "positional_only"
    earlier = signature.bound[: signature.bound.index(beside)] if is_placed else ()
    return {p.name: arguments[p.name] for p in signature.bound if p.required or p in earlier}


def operator_forms(function: Function) -> list[str]:
    """How an operator is written: `{0}` is the tensor. The first form is its own.

    The others test what Python does where a reflected or an in-place form may be missing.
    """
    name = function.name
    if name in REFLECTED:
        return [f"{{1}} {REFLECTED[name]} {{0}}"]
    if name in AUGMENTED:
        return [f"{{0}} {AUGMENTED[name]}= {{1}}"]
    symbol = _SYMBOLS[name]
    forms = [f"{{0}} {symbol} {{1}}"]
    # Every class takes `==` with anything, so a checker never asks the right operand about it.
    if symbol not in ("==", "!="):
        forms.append(f"{{1}} {symbol} {{0}}")
    return forms if symbol in COMPARISONS else [*forms, f"{{0}} {symbol}= {{1}}"]


def statement(function: Function, call: Call, values: Values, form: str = "") -> Statement:
    arrays = {array.name: array for value in call.values() for array in value.arrays}
    variables = tuple(
        Variable(n, values.annotation(a), values.recipe(a)) for n, a in arrays.items()
    )
    if function.role == "operator":
        form = form or operator_forms(function)[0]
        this, other = call[RECEIVER].source, call[0].source
        is_augmented = form.split()[1] in (f"{symbol}=" for symbol in BINARY_OPERATORS)
        # Without the parentheses, `-1 ** x` would negate the power.
        other = f"({other})" if other.startswith("-") else other
        return Statement(form.format(this, other), variables, this if is_augmented else "")
    # Python wants the positional arguments first.
    keys = sorted(call, key=lambda key: isinstance(key, str))
    spelt = {key: Plain("", call[key].source, None) for key in keys}
    return Statement(Speller(values.package, "own").example(function, spelt).source, variables)
