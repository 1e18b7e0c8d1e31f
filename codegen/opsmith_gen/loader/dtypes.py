"""Parses `dtypes`."""

import re
from math import prod

from .. import limits
from ..diagnostics import Problem, suggest
from ..model.library import DTypeGroup
from ..model.rules import Rule
from ..model.schema import Schema
from ..typetable.dtypes import DTYPES, canonical_name, dtype_sets
from .dtype_rules import parse_dtype
from .nodes import Node, Pairs, words_of


def parse_groups(
    node: Node, schema: Schema, rules: tuple[Rule | None, ...]
) -> tuple[DTypeGroup, ...]:
    tensors = [a.name for a in schema.arguments if a.type.base == "Tensor"]
    if isinstance(node, Pairs):
        return _named_groups(node, tensors, schema)
    dtypes = _dtypes(node)
    results = [rule.dtype for rule in rules if rule]
    if promoted := next((dtype for dtype in results if dtype.is_computed), None):
        return (DTypeGroup((), dtypes, promoted),)
    if tensors:
        return (DTypeGroup(tuple(tensors), dtypes),)
    if results and results[0].kind == "default":
        hint = (
            "add a parameter `ScalarType? dtype=None`, or set the rule's dtype and remove `dtypes`"
        )
        raise Problem("no argument chooses among these dtypes", hint, node.location)
    if results and results[0].kind != "same":
        return (DTypeGroup((), dtypes, results[0]),)
    raise Problem("the operator has no Tensor for `dtypes` to apply to", "remove it", node.location)


def _named_groups(node: Pairs, tensors: list[str], schema: Schema) -> tuple[DTypeGroup, ...]:
    groups = []
    free = list(tensors)
    for key, value in node.pairs.values():
        if not re.fullmatch(r"[\w\s,]*", key.value) or " or " in key.value:
            groups.append(DTypeGroup((), _dtypes(value), parse_dtype(key, schema)))
            continue
        members = tuple(word.value for word in words_of(key, "a key of `dtypes`"))
        for member in members:
            if member not in tensors:
                message = f"`{member}` is not a Tensor parameter"
                raise Problem(message, suggest(member, tensors), key.location)
            if member not in free:
                raise Problem(f"`{member}` is given dtypes twice", "keep one", key.location)
            free.remove(member)
        groups.append(DTypeGroup(members, _dtypes(value)))
    if prod(len(group.dtypes) for group in groups) > limits.KERNEL_INSTANCES:
        message = f"these dtypes make more than {limits.KERNEL_INSTANCES} combinations"
        raise Problem(message, 'let tensors share a dtype, as in `"a, b": [...]`', node.location)
    return tuple(groups)


def _dtypes(node: Node) -> tuple[str, ...]:
    sets = dtype_sets()
    names: list[str] = []
    for word in words_of(node, "`dtypes`"):
        if word.value not in DTYPES and word.value not in sets:
            hint = suggest(canonical_name(word.value), [*DTYPES, *sets])
            raise Problem(f"unknown dtype `{word.value}`", hint, word.location)
        names += sets.get(word.value, [word.value])
    return tuple(dict.fromkeys(names))
