"""Turns one entry of a file into an operator."""

from collections.abc import Callable
from typing import TypeVar

from .. import typetable
from ..diagnostics import Problem, Report, suggest
from ..model.library import (
    BINARY_OPERATORS,
    COMPARISONS,
    CONVENTIONS,
    UNARY_OPERATORS,
    VARIANTS,
    Operator,
)
from ..model.rules import Rule
from ..model.schema import Argument, Schema
from ..model.shapes import Shapes
from ..names import is_cpp_name, is_identifier, is_python_name, python_name
from .consistency import check_entry
from .derivatives import parse_derivatives
from .dtypes import parse_groups
from .keys import DISPATCH_KEYS, ENTRY_KEYS, check_keys
from .nodes import Items, Node, Pairs, Text, text_of, words_of
from .rules import needs_rule, parse_rules
from .schema import SchemaError, parse_schema
from .shapes import parse_shapes

_T = TypeVar("_T")
_FUNCTION = frozenset({"function"})


def entry_of(node: Node) -> Pairs:
    if not isinstance(node, Pairs):
        raise Problem("an entry must be a mapping", "write `- func: ...`", node.location)
    return node


def foreign_entry(node: Pairs, family: str) -> Operator:
    """The operator of an entry in a foreign file. Raises the reason if it cannot be bound."""
    func, schema = _func(node)
    for result in schema.returns:
        if typetable.is_package_class(result.type):
            message = f"unknown type `{result.type.base}`"
            raise Problem(message, "a foreign file has no classes", func.at(result.offset))
    variants, module = node.get("variants"), node.get("python_module")
    return Operator(
        schema,
        func.location,
        family,
        foreign=True,
        variants=_variants(variants, schema) if variants else _FUNCTION,
        module=_module(module) if module else "",
    )


def library_entry(node: Pairs, family: str, follows_numpy: bool, report: Report) -> Operator | None:
    """The operator of an entry in a library file, without its doc. None if the schema is bad."""
    check_keys(node, ENTRY_KEYS, report)
    try:
        func, schema = _func(node)
    except Problem as problem:
        report.error(problem)
        return None

    def read(key: str, parse: Callable[[Node], _T], absent: _T) -> _T:
        value = node.get(key)
        with report.collecting():
            return absent if value is None else parse(value)
        return absent

    shapes = read("shapes", lambda value: parse_shapes(value, schema), Shapes())
    # Every name of a pattern that cannot be read would be one more error.
    if node.get("shapes") and not shapes.patterns:
        return None
    rules: tuple[Rule | None, ...] = read("result", lambda v: parse_rules(v, schema, shapes), ())
    # Variants that cannot be read count as none, so that no further error follows from them.
    unread_variants = frozenset() if node.get("variants") else _FUNCTION
    kernels: dict[str, str] = read("dispatch", _kernels, {})
    sparse_kernel = kernels.pop("Sparse", "")
    operator = Operator(
        schema,
        func.location,
        family,
        variants=read("variants", lambda value: _variants(value, schema), unread_variants),
        module=read("python_module", _module, ""),
        groups=read("dtypes", lambda value: parse_groups(value, schema, rules), ()),
        rules=rules,
        kernels=kernels or {"any": schema.default_kernel},
        sparse_kernel=sparse_kernel,
        choices=read("choices", lambda value: _choices(value, schema), {}),
        symbol=read("operator", _symbol, ""),
        deprecated=read("deprecated", _deprecation, ""),
        derivatives=read("derivatives", lambda v: parse_derivatives(v, schema, shapes), ()),
        shapes=shapes,
        follows_numpy=read("conventions", names_numpy, follows_numpy),
    )
    check_entry(operator, node, func, report)
    return operator


def names_numpy(node: Node) -> bool:
    """Reads `conventions`."""
    word = text_of(node, "`conventions`").value.strip()
    if word not in CONVENTIONS:
        raise Problem(f"unknown conventions `{word}`", suggest(word, CONVENTIONS), node.location)
    return word == "numpy"


def _func(node: Pairs) -> tuple[Text, Schema]:
    value = node.get("func")
    if value is None:
        hint = "add `func: name(Type parameter) -> Type`"
        raise Problem("the entry has no `func`", hint, node.location)
    func = text_of(value, "`func`")
    try:
        return func, parse_schema(func.value)
    except SchemaError as error:
        raise Problem(error.message, error.hint, func.at(error.offset)) from None


def _variants(node: Node, schema: Schema) -> frozenset[str]:
    words = words_of(node, "`variants`")
    for word in words:
        if word.value not in VARIANTS:
            hint = suggest(word.value, VARIANTS)
            raise Problem(f"unknown variant `{word.value}`", hint, word.location)
    variants = frozenset(word.value for word in words)
    if variants <= {"out", "inplace", "inplace_function"}:
        variants |= _FUNCTION
    if "out" in variants and "function" not in variants:
        raise Problem("only a function takes `out=`", "add the variant `function`", node.location)
    has_self = any(a.name == "self" and typetable.is_one_array(a.type) for a in schema.arguments)
    if variants & {"method", "property", "setter"} and not has_self:
        hint = "name one parameter `Tensor self`, or use `variants: function`"
        raise Problem("a member of Tensor needs a `self`", hint, node.location)
    if "property" in variants and (len(schema.arguments) > 1 or "method" in variants):
        hint = "a property takes only `self`, and is not also a method"
        raise Problem("this cannot be a property", hint, node.location)
    is_setter = len(schema.arguments) == 2 and schema.arguments[0].name == "self"
    if "setter" in variants and not (is_setter and not schema.returns and len(variants) == 1):
        hint = "declare `name.set(Tensor self, Type value) -> ()`, with no other variant"
        raise Problem("this cannot be a setter", hint, node.location)
    is_init = schema.name == "__init__" and needs_rule(schema) == [True]
    if "constructor" in variants and not (is_init and len(variants) == 1):
        hint = "declare `__init__(...) -> Tensor`, with no other variant"
        raise Problem("this cannot be a constructor", hint, node.location)
    return variants


def _module(node: Node) -> str:
    name = text_of(node, "`python_module`").value.strip()
    if not is_python_name(name) or name.startswith("_"):
        hint = "use one Python name that is no keyword and does not start with `_`"
        raise Problem(f"`{name}` cannot name a submodule", hint, node.location)
    return name


def _kernels(node: Node) -> dict[str, str]:
    if not isinstance(node, Pairs):
        raise Problem("`dispatch` must be a mapping", "write `{CPU: my_kernel}`", node.location)
    kernels: dict[str, str] = {}
    for keys, value in node.pairs.values():
        name = text_of(value, f"the kernel for `{keys.value}`").value.strip()
        if keys.value == "Python":
            parts = name.split(".")
            if len(node.pairs) > 1 or len(parts) < 2 or not all(map(is_identifier, parts)):
                hint = "write `{Python: module.function}` alone, with a module of the package"
                raise Problem(f"`{name}` cannot name a kernel", hint, value.location)
        elif not is_cpp_name(name) or "Python" in keys.value:
            hint = "use a C++ name without a namespace: kernels live in the library's own"
            raise Problem(f"`{name}` cannot name a kernel", hint, value.location)
        for key in words_of(keys, "a key of `dispatch`"):
            if key.value not in DISPATCH_KEYS:
                hint = suggest(key.value, DISPATCH_KEYS)
                raise Problem(f"unknown device `{key.value}`", hint, key.location)
            if DISPATCH_KEYS[key.value] in kernels:
                raise Problem(f"`{key.value}` has a kernel already", "keep one", key.location)
            kernels[DISPATCH_KEYS[key.value]] = name
    if not kernels:
        raise Problem("`dispatch` is empty", "write `{CPU: my_kernel}`", node.location)
    return kernels


def _choices(node: Node, schema: Schema) -> dict[str, tuple[str | bool, ...]]:
    if not isinstance(node, Pairs):
        hint = "write `{mode: [fast, exact]}`"
        raise Problem("`choices` must map parameters to their values", hint, node.location)
    arguments = {name: a for a in schema.arguments for name in (a.name, python_name(a.name))}
    choices = {}
    for key, value in node.pairs.values():
        if key.value not in arguments:
            hint = suggest(key.value, arguments)
            raise Problem(f"the operator has no parameter `{key.value}`", hint, key.location)
        choices[arguments[key.value].name] = _values(value, arguments[key.value])
    return choices


def _values(node: Node, argument: Argument) -> tuple[str | bool, ...]:
    type_ = argument.type.required
    items = node.items if isinstance(node, Items) else words_of(node, "a list of choices")
    words = [item.value for item in items if isinstance(item, Text)]
    if not words or len(words) != len(items):
        raise Problem("choices must be a list of plain values", "write `[a, b]`", node.location)
    values: tuple[str | bool, ...]
    if type_.element is None and type_.row.primitive is str:
        values = tuple(dict.fromkeys(words))
    elif typetable.is_bool(type_) and {word.lower() for word in words} <= {"true", "false"}:
        values = tuple(dict.fromkeys(word.lower() == "true" for word in words))
    else:
        hint = "a `str` takes any choices, a `bool` takes `true` or `false`, and other types none"
        raise Problem(f"these are no choices for `{argument}`", hint, node.location)
    if argument.default and argument.default.value not in (None, *values):
        message = f"the default of `{argument.name}` is not among its choices"
        raise Problem(message, f"add {argument.default.text}, or change the default", node.location)
    return values


def _symbol(node: Node) -> str:
    if not isinstance(node, Text) or not node.value.strip():
        raise Problem("`operator` must be a symbol", 'put it in quotes, as in "+"', node.location)
    known = BINARY_OPERATORS | COMPARISONS | UNARY_OPERATORS
    if node.value.strip() not in known:
        hint = "use one of: " + " ".join(known)
        raise Problem(f"unknown operator `{node.value}`", hint, node.location)
    return node.value.strip()


def _deprecation(node: Node) -> str:
    message = " ".join(text_of(node, "`deprecated`").value.split())
    if message.lower() in ("true", "false", "yes", "no"):
        hint = "say what to use instead, or remove the key"
        raise Problem("`deprecated` takes a message", hint, node.location)
    return message
