"""The Python forms of one operator: function, method, in-place form and special methods."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from .. import typetable
from ..diagnostics import Problem
from ..model.library import BINARY_OPERATORS, COMPARISONS, UNARY_OPERATORS, Operator
from ..model.rules import Apply, Variable
from ..model.schema import TENSOR, Default
from ..names import python_name, unused
from ..typetable.types import TENSOR_LIKE
from .api import Parameter, Passing, ResultClass, Role, Signature
from .outputs import out_argument

_COMMUTATIVE = frozenset({"+", "*", "&", "|", "^"})
_BINARY_METHODS = frozenset(
    {f"__{prefix}{stem}__" for stem in BINARY_OPERATORS.values() for prefix in ("", "r", "i")}
    | {f"__{stem}__" for stem in COMPARISONS.values()}
)
# mypy takes no keywords for a function or a method with one of these names, whatever its stub says.
_WITHOUT_KEYWORDS = _BINARY_METHODS | {
    f"__{stem}__" for stem in ("contains", "delitem", "divmod", "exit", "getitem", "setitem")
}


class Form(NamedTuple):
    name: str
    role: Role
    signature: Signature


def forms(operator: Operator, out_name: str, result_class: ResultClass | None) -> Iterator[Form]:
    schema, variants = operator.schema, operator.variants
    name = python_name(schema.name)
    as_function = Signature(operator, _parameters(operator), result_class)
    # Those of a declared class take all that a function takes.
    is_of_class = operator.owner is not None and operator.owner != TENSOR
    as_member = _converting(as_function) if is_of_class else as_function
    if "constructor" in variants:
        yield from _with_varargs(name, "constructor", as_member)
    if "static" in variants:
        yield from _with_varargs(name, "static", _with_out(as_member, out_name))
    if "function" in variants:
        short = python_name(_without_prefix(schema.name, operator.module))
        yield from _with_varargs(short, "function", _with_out(_converting(as_function), out_name))
        if "inplace_function" in variants or ("inplace" in variants and "method" not in variants):
            yield Form(
                f"{short}_",
                "function",
                replace(_on_tensor(_converting(as_function)), in_place=True),
            )
    if "setter" in variants:
        yield Form(name, "setter", _operands(as_member, 0, 1))
    if variants & {"method", "property"}:
        as_method = replace(as_function, bound=_parameters(operator, schema.index("self")))
        as_method = (
            _with_out(_converting(as_method), out_name) if is_of_class else _on_tensor(as_method)
        )
        if schema.arguments[0].name == "self" and not is_of_class:
            as_member = _on_tensor(as_member)
        if "property" in variants:
            yield Form(name, "property", as_method)
        elif name in _BINARY_METHODS:
            yield Form(name, "operator", _operands(as_member, 0, 1))
        else:
            yield from _with_varargs(name, "method", as_method)
        if "inplace" in variants:
            yield Form(f"{schema.name}_", "method", replace(as_method, in_place=True))
    if operator.symbol:
        yield from _special_methods(as_member)


def _converting(signature: Signature) -> Signature:
    """Under NumPy's conventions, a tensor that is only read takes more than arrays."""
    if not signature.operator.follows_numpy:
        return signature
    bound = (
        p._replace(argument=replace(p.argument, type=p.argument.type.with_base(TENSOR_LIKE)))
        if p.argument.type.base == "Tensor" and not p.argument.mutable
        else p
        for p in signature.bound
    )
    return replace(signature, bound=tuple(bound))


def _on_tensor(signature: Signature) -> Signature:
    """The signature with a first parameter that takes no number."""
    first, *rest = signature.bound
    narrowed = first._replace(argument=replace(first.argument, type=TENSOR))
    return replace(signature, bound=(narrowed, *rest))


def _without_prefix(name: str, module: str) -> str:
    short = name.removeprefix(f"{module}_") if module else name
    return short if short.isidentifier() else name


def _parameters(operator: Operator, self_slot: int | None = None) -> tuple[Parameter, ...]:
    arguments = operator.schema.arguments
    taken = {argument.name for argument in arguments}
    last_required = max(
        (i for i, a in enumerate(arguments) if not (a.default or a.keyword_only or i == self_slot)),
        default=-1,
    )
    without_keywords = operator.schema.name in _WITHOUT_KEYWORDS
    parameters: list[Parameter] = []
    for slot, argument in enumerate(arguments):
        if slot == self_slot:
            parameters.insert(0, Parameter("self", "self", argument, slot, True))
            continue
        name = python_name(argument.name)
        if name != argument.name:
            name = unused(name, taken)
        elif name == "self" and "input" not in taken:
            name = "input"
        passing: Passing = "positional"
        if argument.keyword_only or argument.positional_only or without_keywords:
            passing = "keyword" if argument.keyword_only else "positional_only"
        required = argument.default is None or slot < last_required
        choices = operator.choices.get(argument.name, ())
        parameters.append(Parameter(name, passing, argument, slot, required, choices))
    return tuple(parameters)


def _with_out(signature: Signature, out_name: str) -> Signature:
    if not out_name:
        return signature
    operator = signature.operator
    if any(parameter.name == "out" for parameter in signature.bound):
        hint = "rename that parameter, or remove `out` from `variants`"
        raise Problem("the operator has a parameter `out` already", hint, operator.location)
    argument = replace(out_argument(operator), default=Default(None, "None"))
    out = Parameter("out", "keyword", argument, len(operator.schema.arguments), False)
    return replace(signature, bound=(*signature.bound, out), out_name=out_name)


def _with_varargs(name: str, role: Role, signature: Signature) -> Iterator[Form]:
    positional = signature.positional
    is_variadic = any(p.argument.variadic for p in positional)
    if not is_variadic:
        yield Form(name, role, signature)
    if len(positional) == 1 and (is_variadic or role != "constructor"):
        (only,) = positional
        if is_variadic or (typetable.is_int_list(only.type) and only.type.size is None):
            varargs = only._replace(passing="varargs", required=True)
            bound = tuple(varargs if p is only else p for p in signature.bound)
            yield Form(name, role, replace(signature, bound=bound))


def _special_methods(signature: Signature) -> Iterator[Form]:
    operator = signature.operator
    symbol = operator.symbol
    types = [p.type for p in signature.positional if p.required]
    if len(types) == 1 and symbol in UNARY_OPERATORS:
        yield Form(f"__{UNARY_OPERATORS[symbol]}__", "method", _operands(signature, 0, None))
        return
    stem = (BINARY_OPERATORS | COMPARISONS).get(symbol)
    if stem is None or len(types) != 2:
        hint = "the parameters without a default are the operands"
        raise Problem(f"`{symbol}` does not take {len(types)} operands", hint, operator.location)
    if symbol in COMPARISONS:
        yield Form(f"__{stem}__", "operator", _operands(signature, 0, 1))
    elif types[0] != operator.owner:
        yield Form(f"__r{stem}__", "operator", _operands(signature, 1, 0))
    elif operator.schema.arguments[0].mutable:
        yield Form(f"__i{stem}__", "operator", _operands(signature, 0, 1))
    else:
        plain = _operands(signature, 0, 1)
        yield Form(f"__{stem}__", "operator", plain)
        if (
            plain.is_of_tensor
            and types[1].name == "TensorOrScalar"
            and _can_exchange_operands(operator)
        ):
            yield Form(f"__r{stem}__", "operator", _exchanged(plain))
        elif types[1] != operator.owner and symbol in _COMMUTATIVE:
            yield Form(f"__r{stem}__", "operator", plain)
        has_one_rule = operator.allocates_every_result and len(operator.rules) == 1
        if plain.is_of_tensor and has_one_rule and symbol != "@":
            yield Form(f"__i{stem}__", "operator", replace(plain, in_place=True))


def _can_exchange_operands(operator: Operator) -> bool:
    """Whether the first parameter can hold a number, which takes rules that treat both alike."""
    operands = {argument.name for argument in operator.schema.arguments[:2]}
    variables = {Variable(name) for name in operands}
    return operator.group_of(operator.schema.arguments[0].name) is None and all(
        isinstance(rule.shape, Apply)
        and rule.shape.function == "broadcast"
        and variables <= set(rule.shape.operands)
        and (rule.dtype.kind == "fixed" or operands <= set(rule.dtype.arguments))
        for rule in operator.rules
        if rule
    )


def _exchanged(plain: Signature) -> Signature:
    this, other, *rest = plain.bound
    bound = (this._replace(slot=other.slot), other._replace(slot=this.slot), *rest)
    return replace(plain, bound=bound)


def _operands(signature: Signature, this: int, other: int | None) -> Signature:
    """The signature of a special method, whose other parameters keep their defaults."""
    parameters = signature.bound
    rest = [p for i, p in enumerate(parameters) if i not in (this, other)]
    count = len(parameters) - len(rest)
    if count < (1 if other is None else 2) or any(p.required for p in rest):
        hint = "give a default to every parameter but the operands"
        raise Problem("a Python operator cannot call this", hint, signature.operator.location)
    if parameters[this].type != signature.operator.owner:
        hint = f"make it a `{signature.operator.owner}`"
        message = f"`{parameters[this].name}` cannot be the object of a Python operator"
        raise Problem(message, hint, signature.operator.location)
    bound = [parameters[this]._replace(name="self", passing="self")]
    if other is not None:
        bound.append(parameters[other]._replace(passing="positional_only", required=True))
    return replace(signature, bound=(*bound, *(p._replace(passing="hidden") for p in rest)))
