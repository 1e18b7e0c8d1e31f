"""Reads `variants`, and finds the class that an entry is a member of."""

from .. import typetable
from ..diagnostics import Problem, suggest
from ..model.library import MEMBER_VARIANTS, PICKLING, VARIANTS
from ..model.schema import TENSOR, Schema, Type
from ..typetable.types import type_of
from .nodes import Node, words_of
from .rules import needs_rule
from .schema import Types

FUNCTION = frozenset({"function"})


def parse_variants(node: Node, schema: Schema, types: Types) -> frozenset[str]:
    words = words_of(node, "`variants`")
    for word in words:
        if word.value not in VARIANTS:
            hint = suggest(word.value, VARIANTS)
            raise Problem(f"unknown variant `{word.value}`", hint, word.location)
    variants = frozenset(word.value for word in words)
    if variants <= {"out", "inplace", "inplace_function"}:
        variants |= FUNCTION
    if fault := _fault(variants, schema, owner_of(schema, variants, "", types)):
        raise Problem(*fault, node.location)
    return variants


def owner_of(schema: Schema, variants: frozenset[str], symbol: str, types: Types) -> Type | None:
    """Tensor or a declared class. None for a plain function, or if nothing says which class."""
    if "static" in variants and schema.namespace:
        declared = types.get(schema.namespace)
        return (
            _as_class(type_of(declared))
            if declared
            else TENSOR
            if schema.namespace == "Tensor"
            else None
        )
    if variants & {"constructor", "static"}:
        return _as_class(schema.returns[0].type.required) if len(schema.returns) == 1 else None
    operands = [a for a in schema.arguments if a.name == "self"]
    if symbol and not variants & MEMBER_VARIANTS:
        return next(
            filter(None, (_as_class(a.type) for a in [*operands, *schema.arguments[:2]])), TENSOR
        )
    return _as_class(operands[0].type) if operands and variants & MEMBER_VARIANTS else None


def _as_class(type_: Type) -> Type | None:
    if typetable.is_one_array(type_):
        return TENSOR
    return type_ if type_.holds_objects and not type_.element else None


def _fault(variants: frozenset[str], schema: Schema, owner: Type | None) -> tuple[str, str] | None:
    is_of_class = bool(owner and owner.declared)
    takes_out = variants & {"function", "static"} or (is_of_class and "method" in variants)
    if "out" in variants and not takes_out:
        return "only a function takes `out=`", "add the variant `function`"
    if "static" in variants and (owner is None or not variants <= {"static", "out"}):
        hint = "name its class, as in `Tree::load(...)`, and give it no other variant than `out`"
        return "this cannot be a static method", hint
    if variants & {"method", "property", "setter"} and owner is None:
        hint = "name one parameter `Tensor self` or `Class self`, or use `variants: function`"
        return "a member needs a `self`", hint
    if "property" in variants and (len(schema.arguments) > 1 or "method" in variants):
        return "this cannot be a property", "a property takes only `self`, and is not also a method"
    is_setter = len(schema.arguments) == 2 and schema.arguments[0].name == "self"
    if "setter" in variants and not (is_setter and not schema.returns and len(variants) == 1):
        hint = "declare `name.set(Class self, Type value) -> ()`, with no other variant"
        return "this cannot be a setter", hint
    is_init = schema.name == "__init__" and needs_rule(schema) == [True]
    if is_of_class and "constructor" in variants:
        (result,) = schema.returns
        is_init = (
            schema.name in ("__init__", PICKLING[1]) and result.type == owner and not result.alias
        )
    if "constructor" in variants and not (is_init and len(variants) == 1):
        return (
            "this cannot be a constructor",
            "declare `__init__(...) -> Class`, with no other variant",
        )
    return None
