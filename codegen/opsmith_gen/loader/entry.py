"""Turns one entry of a file into an operator."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias, TypeVar

from .. import modules, typetable
from ..diagnostics import Problem, Report, suggest
from ..model.library import (
    AUTOCASTS,
    BINARY_OPERATORS,
    COMPARISONS,
    CONVENTIONS,
    UNARY_OPERATORS,
    Operator,
)
from ..model.rules import Rule
from ..model.schema import Argument, Schema, Type
from ..model.shapes import Shapes
from ..names import is_cpp_name, is_identifier, is_python_name, python_name
from ..typetable.types import type_of
from .consistency import check_entry
from .derivatives import parse_derivatives
from .dtypes import parse_groups
from .formulas import parse_formula
from .keys import DISPATCH_KEYS, ENTRY_KEYS, check_keys
from .nodes import Items, Node, Pairs, Text, text_of, words_of
from .rules import parse_rules
from .schema import SchemaError, Types, parse_schema
from .shapes import parse_shapes
from .variants import FUNCTION, owner_of, parse_variants

_T = TypeVar("_T")
# The values of each parameter, and the enum that they are the words of.
_Choices: TypeAlias = dict[str, tuple[typetable.Choices, Type | None]]


def entry_of(node: Node) -> Pairs:
    if not isinstance(node, Pairs):
        raise Problem("an entry must be a mapping", "write `- func: ...`", node.location)
    return node


def foreign_entry(node: Pairs, family: str) -> Operator:
    """The operator of an entry in a foreign file. Raises the reason if it cannot be bound."""
    func, schema = _func(node, {})
    for result in schema.returns:
        if typetable.is_package_class(result.type):
            message = f"unknown type `{result.type.base}`"
            raise Problem(message, "a foreign file has no classes", func.at(result.offset))
    words, module = node.get("variants"), node.get("python_module")
    variants = parse_variants(words, schema, {}) if words else FUNCTION
    return Operator(
        schema,
        func.location,
        family,
        foreign=True,
        variants=variants,
        owner=owner_of(schema, variants, "", {}),
        module=module_of(module) if module else "",
    )


def library_entry(
    node: Pairs, family: str, follows_numpy: bool, types: Types, report: Report
) -> Operator | None:
    """The operator of an entry in a library file, without its doc. None if the schema is bad."""
    check_keys(node, ENTRY_KEYS, report)
    try:
        func, schema = _func(node, types)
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
    unread_variants = frozenset() if node.get("variants") else FUNCTION
    kernels: dict[str, str] = read("dispatch", _kernels, {})
    formula = read("equals", lambda value: parse_formula(value, schema), None)
    if equals := node.get("equals"):
        if kernels:
            hint = "remove one of them"
            report.error(Problem("`equals` stands in for `dispatch`", hint, equals.location))
        kernels = {"Python": f"{modules.FORMULAS}.{_formula_name(schema)}"}
    sparse_kernel = kernels.pop("Sparse", "")
    variants = read("variants", lambda value: parse_variants(value, schema, types), unread_variants)
    symbol = read("operator", _symbol, "")
    owner = owner_of(schema, variants, symbol, types)
    choices: _Choices = read("choices", lambda value: _choices(value, schema, types), {})
    operator = Operator(
        replace(schema, namespace=owner.name) if owner and owner.declared else schema,
        func.location,
        family,
        variants=variants,
        owner=owner,
        module=read("python_module", module_of, ""),
        groups=read("dtypes", lambda value: parse_groups(value, schema, rules), ()),
        rules=rules,
        kernels=kernels or {"any": schema.default_kernel},
        formula=formula,
        sparse_kernel=sparse_kernel,
        layouts=read("layouts", lambda value: _layouts(value, sparse_kernel), ()),
        choices={name: values for name, (values, _) in choices.items()},
        choice_types={name: enum for name, (_, enum) in choices.items() if enum},
        symbol=symbol,
        deprecated=read("deprecated", _deprecation, ""),
        derivatives=read("derivatives", lambda v: parse_derivatives(v, schema, shapes), ()),
        shapes=shapes,
        follows_numpy=read("conventions", names_numpy, follows_numpy),
        added=read("added", _version, ""),
        changed=read("changed", _changes, ()),
        autocast=read("autocast", lambda value: _autocast(value, schema), ""),
    )
    check_entry(operator, node, func, report)
    return operator


def names_numpy(node: Node) -> bool:
    """Reads `conventions`."""
    word = text_of(node, "`conventions`").value.strip()
    if word not in CONVENTIONS:
        raise Problem(f"unknown conventions `{word}`", suggest(word, CONVENTIONS), node.location)
    return word == "numpy"


def _autocast(node: Node, schema: Schema) -> str:
    word = text_of(node, "`autocast`").value.strip()
    if word not in AUTOCASTS:
        raise Problem(f"unknown autocast `{word}`", suggest(word, AUTOCASTS), node.location)
    if schema.writes_arrays or schema.makes_views:
        message = (
            "autocast makes copies, so the operator can neither write to a tensor nor view one"
        )
        raise Problem(message, "remove `autocast`", node.location)
    return word


def _formula_name(schema: Schema) -> str:
    """No two entries have the same: the lengths say where a name ends and an overload starts."""
    owners = [a.type.base for a in schema.arguments if a.name == "self" and a.type.declared]
    scope = "".join(f"{name}_{len(name)}_" for name in filter(None, [schema.namespace, *owners]))
    return f"of_{scope}{schema.name}_{schema.overload}_{len(schema.overload)}"


def _layouts(node: Node, sparse_kernel: str) -> tuple[str, ...]:
    known = typetable.enumerations()["Layout"]
    if not sparse_kernel:
        hint = "add `Sparse` to `dispatch`, or remove `layouts`"
        raise Problem("only a `Sparse` kernel can choose among layouts", hint, node.location)
    words = words_of(node, "`layouts`")
    for word in (each for each in words if each.value not in known):
        raise Problem(f"unknown layout `{word.value}`", suggest(word.value, known), word.location)
    return tuple(name for name in known if name in {word.value for word in words})


def _func(node: Pairs, types: Types) -> tuple[Text, Schema]:
    value = node.get("func")
    if value is None:
        hint = "add `func: name(Type parameter) -> Type`"
        raise Problem("the entry has no `func`", hint, node.location)
    func = text_of(value, "`func`")
    try:
        return func, parse_schema(func.value, types)
    except SchemaError as error:
        raise Problem(error.message, error.hint, func.at(error.offset)) from None


def module_of(node: Node) -> str:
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


def _choices(node: Node, schema: Schema, types: Types) -> _Choices:
    if not isinstance(node, Pairs):
        hint = "write `{mode: [fast, exact]}`"
        raise Problem("`choices` must map parameters to their values", hint, node.location)
    arguments = {name: a for a in schema.arguments for name in (a.name, python_name(a.name))}
    choices = {}
    for key, value in node.pairs.values():
        if key.value not in arguments:
            hint = suggest(key.value, arguments)
            raise Problem(f"the operator has no parameter `{key.value}`", hint, key.location)
        named = types.get(value.value.strip()) if isinstance(value, Text) else None
        if named and named.members:
            value = Items([Text(word, value.location, "") for word in named.words], value.location)
        enum = type_of(named) if named and named.members else None
        choices[arguments[key.value].name] = _values(value, arguments[key.value]), enum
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


def _version(node: Node) -> str:
    version = text_of(node, "a version").value.strip()
    if not re.fullmatch(r"[0-9A-Za-z]+([.+!-][0-9A-Za-z]+)*", version):
        raise Problem(f"`{version}` is no version", "write one such as 1.2", node.location)
    return version


def _changes(node: Node) -> tuple[tuple[str, str], ...]:
    if not isinstance(node, Pairs):
        hint = "write `{1.2: It takes integers too.}`"
        raise Problem("`changed` must map versions to what changed", hint, node.location)
    return tuple(
        (_version(key), " ".join(text_of(value, "a change").value.split()))
        for key, value in node.pairs.values()
    )


def _deprecation(node: Node) -> str:
    message = " ".join(text_of(node, "`deprecated`").value.split())
    if message.lower() in ("true", "false", "yes", "no"):
        hint = "say what to use instead, or remove the key"
        raise Problem("`deprecated` takes a message", hint, node.location)
    return message
