"""Parses the sizes in `shapes` and in `result`."""

import ast
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from .. import limits, typetable
from ..diagnostics import suggest
from ..model.rules import Apply, Dimension, Expression, Variable, parts_of
from ..model.schema import Argument, Schema
from ..model.shapes import Shapes
from .expressions import ExpressionReader
from .nodes import Text

_ARITHMETIC = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.FloorDiv: "floor_divide",
    ast.Mod: "modulo",
}
_SIZES = (
    "a size is made of integers, names from `shapes`, `int` parameters, `x.shape[i]`, `x.ndim`,"
    " `x.numel()`, `len(sizes)`, `min`, `max`, `+ - * // %` and `optional or other`"
)


class SizeReader(ExpressionReader):
    """Checks sizes against a schema, and turns them into the model's terms.

    Without `shapes` it reads a pattern, in which any new word names a dimension. The optional
    arguments in `given` are known not to be None.
    """

    def __init__(
        self,
        text: Text,
        schema: Schema,
        what: str,
        hint: str,
        shapes: Shapes | None,
        given: Iterable[str] = (),
    ) -> None:
        super().__init__(text, schema, what, hint)
        self._shapes = shapes
        self._given = set(given)

    def size(self, node: ast.expr, depth: int = 0) -> Expression:
        if depth > limits.RULE_DEPTH:
            message = f"the size is nested deeper than {limits.RULE_DEPTH} levels"
            raise self._problem(node, message, "name a C++ function instead")

        def apply(function: str, *operands: ast.expr) -> Apply:
            return Apply(function, tuple(self.size(item, depth + 1) for item in operands))

        match node:
            case ast.Constant(int(value)) if value < 2**63:
                return int(value)
            case ast.UnaryOp(ast.USub(), operand):
                inner = self.size(operand, depth + 1)
                return -inner if isinstance(inner, int) else Apply("subtract", (0, inner))
            case ast.Name(name) if name not in self._arguments:
                return self._dimension(node)
            case ast.Name() if typetable.is_int(self._argument(node).type.required):
                return self._variable(node)
            case ast.BoolOp(ast.Or()):
                return self._alternatives(node, lambda last: self.size(last, depth + 1), depth)
            case ast.Call(ast.Name("dynamic")):
                hint = "write it alone, or last among alternatives, as a size in `result`"
                raise self._problem(node, "`dynamic()` cannot stand here", hint)
            case ast.BinOp(left, operator, right) if type(operator) in _ARITHMETIC:
                return apply(_ARITHMETIC[type(operator)], left, right)
            case ast.Call(ast.Name("min" | "max" as name), [left, right], []):
                return apply(name, left, right)
            case ast.Call(ast.Name("len"), [sizes], []):
                return Apply("length", (self._sizes(sizes, depth + 1),))
            case ast.Call(ast.Attribute(tensor, "numel"), [], []):
                return Apply("numel", (self._tensor(tensor),))
            case ast.Attribute(tensor, "ndim"):
                return Apply("length", (Apply("shape", (self._tensor(tensor),)),))
            case ast.Subscript(sizes, index) if not isinstance(index, ast.Slice):
                return Apply("item", (self._sizes(sizes, depth + 1), self.size(index, depth + 1)))
        raise self._problem(node, "cannot read this as a size", _SIZES)

    def _alternatives(
        self, node: ast.BoolOp, read_last: Callable[[ast.expr], Expression], depth: int
    ) -> Expression:
        """`a or b` is `b` where an optional argument in `a` is None."""
        *firsts, last = node.values
        chosen = read_last(last)
        options = [(first, given) for first in firsts for given in self._ways_to_bind(first)]
        for first, given in reversed(options):
            with self._assuming(given):
                size = self.size(first, depth + len(firsts))
            optionals = dict.fromkeys(
                Variable(part.name)
                for part in parts_of(size)
                if isinstance(part, Variable) and part.is_given and part.name not in self._given
            )
            if not optionals:
                hint = "`a or b` is `b` where `a` is None, and not where it is 0"
                raise self._problem(first, "this is never None", hint)
            chosen = Apply("either", (Apply("given", tuple(optionals)), size, chosen))
        return chosen

    def _ways_to_bind(self, node: ast.expr) -> list[frozenset[str]]:
        """Each set of optional arguments with which all the names in `node` have values."""
        names = dict.fromkeys(part.id for part in ast.walk(node) if isinstance(part, ast.Name))
        ways = [frozenset(self._arguments[name].name for name in names if name in self._arguments)]
        origins = self._shapes.origins if self._shapes else ()
        for name in names:
            needs = [each.needs for each in origins if each.name == name]
            ways = list(dict.fromkeys(way | more for way in ways for more in needs)) or ways
            if len(ways) > limits.RULE_DEPTH:
                hint = "name a C++ function instead"
                raise self._problem(node, "too many optional tensors can give this size", hint)
        return ways

    @contextmanager
    def _assuming(self, given: Iterable[str]) -> Iterator[None]:
        before, self._given = self._given, self._given | set(given)
        yield
        self._given = before

    def _dimension(self, node: ast.Name) -> Expression:
        if self._shapes is None:
            return Dimension(node.id)
        if origin := self._shapes.origin_of(node.id, self._given):
            return origin.value
        if origins := [each for each in self._shapes.origins if each.name == node.id]:
            optional = min(origins[0].needs)
            hint = f"write `{node.id} or OTHER`, or make the result optional with `if {optional}`"
            raise self._problem(node, f"nothing binds `{node.id}` where `{optional}` is None", hint)
        names = self._shapes.names
        message = (
            f"nothing binds `{node.id}`" if names else f"the operator has no parameter `{node.id}`"
        )
        raise self._problem(node, message, suggest(node.id, [*names, *self._arguments]))

    def _variable(self, node: ast.Name) -> Variable:
        argument = self._argument(node)
        if argument.type.is_optional and argument.name not in self._given:
            hint = f"follow a size with `or OTHER`, or an optional result with `if {node.id}`"
            raise self._problem(node, f"`{node.id}` may be None", hint)
        return Variable(argument.name, argument.type.is_optional)

    def _sizes(self, node: ast.expr, depth: int) -> Expression:
        match node:
            case ast.Attribute(tensor, "shape"):
                return Apply("shape", (self._tensor(tensor),))
            case ast.Name():
                type_ = self._argument(node).type.required
                if typetable.is_int_list(type_) or type_.name == "Size":
                    return self._variable(node)
            case ast.Subscript(sizes, ast.Slice(lower, upper, None)) if depth < limits.RULE_DEPTH:
                ends = [self.size(end, depth + 1) if end else None for end in (lower, upper)]
                return Apply("slice", (self._sizes(sizes, depth + 1), *ends))
        hint = "write `x.shape`, an `int[]` parameter, or a slice of one"
        raise self._problem(node, "cannot read this as a list of sizes", hint)

    def _tensor(self, node: ast.expr) -> Variable:
        if isinstance(node, ast.Name) and typetable.is_one_array(
            self._argument(node).type.required
        ):
            return self._variable(node)
        hint = "name a Tensor parameter without `[]`; for a list, name a C++ function"
        raise self._problem(node, "expected a tensor", hint)

    def _argument(self, node: ast.Name) -> Argument:
        if node.id not in self._arguments:
            hint = suggest(node.id, self._arguments)
            raise self._problem(node, f"the operator has no parameter `{node.id}`", hint)
        return self._arguments[node.id]
