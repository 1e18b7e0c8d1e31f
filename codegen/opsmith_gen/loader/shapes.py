"""Parses `shapes`, and works out where each name gets its value."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from ..diagnostics import Location, Problem, suggest
from ..model.rules import Apply, Dimension, Expression, Variable, parts_of, replaced
from ..model.schema import TENSOR, Schema
from ..model.shapes import Demand, Origin, Pattern, Shapes
from ..names import spellings
from ..typetable import is_int
from .nodes import Items, Node, Pairs, Text, text_of, words_of
from .sizes import SizeReader

_PATTERNS = 'write a list of sizes, such as `[n, 4]`, or `"[..., n]"` with a batch'


class _Item(NamedTuple):
    """One size of a pattern. `needs` has its tensor if that is optional, `numbers` its `int`s."""

    argument: str
    dim: int
    size: Expression
    needs: frozenset[str]
    numbers: tuple[Origin, ...]
    location: Location

    @property
    def names(self) -> list[str]:
        return [part.name for part in parts_of(self.size) if isinstance(part, Dimension)]


def parse_shapes(node: Node, schema: Schema) -> Shapes:
    if not isinstance(node, Pairs) or not node.pairs:
        raise Problem("`shapes` must map tensors to patterns", "write `{x: [n, 4]}`", node.location)
    tensors = spellings(a.name for a in schema.arguments if a.type.required == TENSOR)
    ints = [Variable(a.name) for a in schema.arguments if is_int(a.type)]
    patterns: dict[str, Pattern] = {}
    items: list[_Item] = []
    for keys, value in node.pairs.values():
        for key in words_of(keys, "a key of `shapes`"):
            if key.value not in tensors:
                message = f"`{key.value}` is no parameter of the type Tensor or Tensor?"
                raise Problem(message, suggest(key.value, tensors), key.location)
            name = tensors[key.value]
            if name in patterns:
                raise Problem(f"`{key.value}` has a shape already", "keep one", key.location)
            pattern = patterns[name] = _Reader(as_one_text(value, "a pattern"), schema).pattern(
                name
            )
            needs = frozenset([name] if schema.argument(name).type.is_optional else [])
            for dim, size in enumerate(pattern.sizes, -len(pattern.sizes)):
                numbers = tuple(Origin(each.name, each) for each in ints if each in parts_of(size))
                items.append(_Item(name, dim, size, needs, numbers, value.location))
    return _solved(tuple(patterns.values()), items)


def as_one_text(node: Node, what: str) -> Text:
    """A list of sizes may also be an unquoted YAML list."""
    if not isinstance(node, Items):
        return text_of(node, what)
    sizes = ", ".join(text_of(item, "a size").value for item in node.items)
    return Text(f"[{sizes}]", node.location, "")


def _solved(patterns: tuple[Pattern, ...], items: list[_Item]) -> Shapes:
    """A name is bound where it stands alone, or failing that where it can be solved for."""
    origins: dict[Origin, _Item] = {}
    # What is always there binds first. Each optional tensor then binds what it can for itself.
    for given in dict.fromkeys([frozenset[str](), *(item.needs for item in items)]):
        while found := next(_bindings(items, Shapes(origins=tuple(origins)), given), None):
            origins[found[0]] = found[1]
    shapes = Shapes(patterns, tuple(origins))
    _check_bound(items, shapes)
    demands = [demand for item in items for demand in _demands(item, shapes, origins)]
    return Shapes(patterns, shapes.origins, tuple(dict.fromkeys(demands)))


def _bindings(
    items: list[_Item], known: Shapes, given: frozenset[str]
) -> Iterator[tuple[Origin, _Item]]:
    for item in sorted(items, key=lambda each: not isinstance(each.size, Dimension)):
        unknown = [name for name in item.names if not known.origin_of(name, given)]
        if item.needs == given and len(unknown) == 1:
            length = Apply("size_at", (Variable(item.argument, bool(given)), item.dim))
            if value := _inverse(item.size, Dimension(unknown[0]), length):
                # If that is no solution, the item's own check fails.
                value = value if value is length else Apply("max", (value, 0))
                yield Origin(unknown[0], _valued(value, known, given), item.argument, given), item


def _inverse(size: Expression, unknown: Dimension, value: Apply) -> Apply | None:
    """What `unknown` is, if `size` is `value`."""
    if size == unknown:
        return value
    if not isinstance(size, Apply) or size.function not in ("add", "subtract", "multiply"):
        return None
    is_left = unknown in parts_of(size.operands[0])
    inner, other = size.operands if is_left else size.operands[::-1]
    if size.function == "subtract" and not is_left:
        return _inverse(inner, unknown, Apply("subtract", (other, value)))
    undo = {"add": "subtract", "subtract": "add", "multiply": "quotient"}[size.function]
    return _inverse(inner, unknown, Apply(undo, (value, other)))


def _valued(size: Expression, known: Shapes, given: frozenset[str]) -> Expression:
    def value(leaf: Expression) -> Expression:
        origin = known.origin_of(leaf.name, given) if isinstance(leaf, Dimension) else None
        return origin.value if origin else leaf

    return replaced(size, value)


def _check_bound(items: list[_Item], shapes: Shapes) -> None:
    for item in items:
        for name in (each for each in item.names if each not in shapes.names):
            others = [each for each in item.names if each not in (name, *shapes.names)]
            hint = f"let `{name}` stand alone in a pattern, or make it an `int` parameter"
            if others and sum(name in each.names for each in items) > 1:
                message = f"`{name}` and `{others[0]}` form a cycle: each needs the other's value"
                raise Problem(message, hint, item.location)
            raise Problem(f"nothing binds `{name}`", hint, item.location)


def _demands(item: _Item, shapes: Shapes, binders: dict[Origin, _Item]) -> Iterator[Demand]:
    """One for each optional tensor that can give the item's names their values, or for none."""
    options = [each.needs for each in shapes.origins if each.name in item.names]
    for needs in dict.fromkeys([item.needs, *options, item.needs.union(*options)]):
        origins = [shapes.origin_of(name, needs) for name in dict.fromkeys(item.names)]
        used = [origin for origin in origins if origin]
        others = [origin for origin in used if binders[origin] is not item]
        if len(used) == len(origins) and (others or not isinstance(item.size, Dimension)):
            yield Demand(
                item.argument,
                item.dim,
                _valued(item.size, shapes, needs),
                item.needs.union(*(origin.needs for origin in used)),
                tuple(dict.fromkeys([*others, *item.numbers])),
            )


class _Reader(SizeReader):
    def __init__(self, text: Text, schema: Schema) -> None:
        super().__init__(text, schema, "pattern", _PATTERNS, None)

    def pattern(self, argument: str) -> Pattern:
        if not isinstance(self.root, ast.List):
            raise self._problem(self.root, "a pattern must be a list", _PATTERNS)
        is_batch = [isinstance(e, ast.Constant) and e.value is ... for e in self.root.elts]
        if any(is_batch[1:]):
            place = self.root.elts[is_batch.index(True, 1)]
            raise self._problem(place, "`...` can only come first", "it stands for the batch")
        nodes = self.root.elts[any(is_batch) :]
        sizes = tuple(map(self.size, nodes))
        for node, size in zip(nodes, sizes, strict=True):
            if isinstance(size, int) and size < 0:
                raise self._problem(node, "no length is negative", "for any length, write a name")
        return Pattern(argument, any(is_batch), sizes, ast.unparse(self.root))
