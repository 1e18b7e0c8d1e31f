"""Turns one entry of a file into an operator."""

from collections.abc import Callable
from typing import TypeVar

from .. import typetable
from ..diagnostics import Problem, Report, suggest
from ..model.library import BINARY_OPERATORS, COMPARISONS, UNARY_OPERATORS, VARIANTS, Operator
from ..model.rules import Rule
from ..model.schema import TENSOR, Argument, Schema
from ..names import cpp_name, is_identifier, python_name
from .derivatives import parse_derivatives
from .dtypes import parse_groups
from .keys import DISPATCH_KEYS, ENTRY_KEYS, check_keys
from .nodes import Items, Node, Pairs, Text, text_of, words_of
from .rules import needs_rule, parse_rules
from .schema import SchemaError, parse_schema

_T = TypeVar("_T")
_FUNCTION = frozenset({"function"})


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


def library_entry(node: Pairs, family: str, report: Report) -> Operator | None:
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

    rules: tuple[Rule | None, ...] = read("result", lambda value: parse_rules(value, schema), ())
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
        derivatives=read("derivatives", lambda value: parse_derivatives(value, schema), ()),
    )
    with report.collecting():
        _check_arguments(schema, func)
    with report.collecting():
        _check_results(operator, node, func)
    with report.collecting():
        _check_language(operator, node, func)
    with report.collecting():
        _check_sparse(operator, func)
    if operator.module and operator.variants and "function" not in operator.variants:
        hint = "add the variant `function`, or remove `python_module`"
        report.error(Problem("only a function can be in a submodule", hint, func.location))
    if "CUDA" in operator.kernels and not operator.cuda_kernel and not report.failed:
        reason = "one takes only tensors and plain values, and returns nothing itself"
        report.note(f"{func.location}: `{schema.full_name}` cannot have a CUDA kernel: {reason}")
    return operator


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
    has_self = any(
        a.name == "self" and a.type.name in typetable.ARRAY_TYPES for a in schema.arguments
    )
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
    if not is_identifier(name) or python_name(name) != name or name.startswith("_"):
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
        elif not is_identifier(name) or cpp_name(name) != name or "Python" in keys.value:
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
    if type_.name == "str":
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


def _check_arguments(schema: Schema, func: Text) -> None:
    after_default = False
    for argument in schema.arguments:
        if after_default and not argument.default and not argument.keyword_only:
            message = f"`{argument.name}` has no default, but follows a parameter that has one"
            raise Problem(message, "give it one, or put `*` before it", func.at(argument.offset))
        if argument.mutable and argument.type.base != "Tensor":
            message = f"`{argument.name}` is marked as written, but is no Tensor"
            raise Problem(message, "remove the `!`", func.at(argument.offset))
        after_default = after_default or argument.default is not None


def _check_results(operator: Operator, node: Pairs, func: Text) -> None:
    schema = operator.schema
    for result in schema.returns:
        if result.alias and result.alias.mutable:
            argument = schema.returned_argument(result)
            if argument is None or argument.type != result.type:
                hint = "give a parameter the same type and alias mark, as in `Tensor(a!)`"
                raise Problem("this result is no parameter", hint, func.at(result.offset))
    if node.get("result") and not operator.rules:
        return  # The rule's own fault is reported.
    makes_its_own = "constructor" in operator.variants or operator.is_in_python
    if any(needs_rule(schema)) and not operator.rules and not makes_its_own:
        hint = "add a rule such as `result: like(x)`, or mark a view as `Tensor(a)`"
        raise Problem("a new Tensor is returned, but there is no `result`", hint, func.location)
    first = [a for a in schema.arguments[:1] if a.type.name in typetable.ARRAY_TYPES]
    first = [a for a in first if not a.keyword_only]
    targets = [a for a in first if a.name == "self" or "method" not in operator.variants]
    # The in-place form of a view makes the object that view.
    viewed = [schema.viewed_argument(r) for r in schema.returns if r.type == TENSOR]
    rebinds = "method" in operator.variants and viewed == targets and not operator.groups
    needs_rules = "out" in operator.variants or (operator.has_in_place_form and not rebinds)
    if needs_rules and not operator.allocates_every_result:
        hint = "they need a `result` rule for every result"
        raise Problem("`out` and `inplace` do not apply to this operator", hint, func.location)
    if operator.has_in_place_form and not (targets and len(schema.returns) == 1):
        hint = "it needs one result, and a Tensor as the first parameter (`self`, for a method)"
        raise Problem("`inplace` does not apply to this operator", hint, func.location)


def _check_sparse(operator: Operator, func: Text) -> None:
    schema = operator.schema
    if operator.sparse_kernel and (
        len(schema.returns) != 1 or any(a.mutable for a in schema.arguments)
    ):
        hint = "it gives one result, and writes to no argument"
        raise Problem("this operator cannot have a `Sparse` kernel", hint, func.location)
    if operator.sparse_kernel == operator.kernel and (operator.rules or operator.groups):
        hint = "give it another name: it gets untyped tensors, and returns its result"
        raise Problem("the `Sparse` kernel cannot be the dense one", hint, func.location)


def _check_language(operator: Operator, node: Pairs, func: Text) -> None:
    """Refuse what a kernel in C++, or one in Python, cannot be given."""
    schema = operator.schema
    if not operator.is_in_python:
        for part in schema.parts:
            if typetable.is_python_only(part.type):
                hint = "write the kernel in Python: `dispatch: {Python: module.function}`"
                raise Problem(f"C++ has no `{part.type.base}`", hint, func.at(part.offset))
        return
    has_key = any(node.get(key) for key in ("dtypes", "result", "choices", "derivatives"))
    if has_key or operator.has_in_place_form or "constructor" in operator.variants:
        hint = "remove `dtypes`, `result`, `choices`, `derivatives`, and variants that write"
        raise Problem("a kernel in Python makes its own results", hint, func.location)
    for argument in schema.arguments:
        type_ = argument.type.required
        if type_.name not in typetable.PASSED_TO_PYTHON and type_.element != TENSOR:
            hint = "use one of: " + ", ".join(typetable.PASSED_TO_PYTHON)
            message = f"a kernel in Python cannot take `{argument.type}`"
            raise Problem(message, hint, func.at(argument.offset))
