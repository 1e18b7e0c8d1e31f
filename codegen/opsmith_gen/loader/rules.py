"""Parses `result`. Rules are Python expressions, which are read and never run."""

import ast
from dataclasses import replace

from .. import limits, typetable
from ..diagnostics import Problem, suggest
from ..model.rules import Apply, DTypeRule, Expression, Rule, ShapeFunction, Variable
from ..model.schema import TENSOR, Argument, Schema, Type
from ..names import is_cpp_name
from ..typetable.dtypes import DTYPES
from .expressions import ExpressionReader
from .keys import hint_for_key
from .nodes import Items, Node, Pairs, Text, text_of

_ARITHMETIC = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.FloorDiv: "floor_divide",
    ast.Mod: "modulo",
}
_RULES = "write `like(x)`, `broadcast(a, b)`, `reduce(x, dim, keepdim)`, a list of sizes or a name"
_SIZES = (
    "a size is made of integers, `int` parameters without `?`, `x.shape[i]`, `x.ndim`,"
    " `x.numel()`, `len(sizes)`, `min`, `max` and `+ - * // %`"
)
_DTYPES = (
    "write a dtype, `x.dtype`, `promote(a, b)`, the name of a ScalarType parameter, `floating(D)`,"
    " `real(D)`, `widened(D)`, `dtype or D` or `my_function(...)`"
)
_STRIDES = "write `follow(a, b)`, `preserve(x)`, a MemoryFormat parameter or a name"
_RULE_KEYS = ("shape", "dtype", "strides")


def needs_rule(schema: Schema) -> list[bool]:
    """For each result, whether it is a new tensor, which generated code allocates."""
    return [result.type == TENSOR and not result.alias for result in schema.returns]


def parse_rules(node: Node, schema: Schema) -> tuple[Rule | None, ...]:
    wanted = needs_rule(schema)
    count = sum(wanted)
    if not count:
        hint = "remove `result`: views, arguments and other values need no rule"
        raise Problem("this operator returns no new Tensor", hint, node.location)
    if count > 1 and isinstance(node, Items):
        if len(node.items) != count:
            message = f"`result` has {len(node.items)} rules for {count} new tensors"
            hint = "give one rule for each, or one in quotes for all"
            raise Problem(message, hint, node.location)
        rules = [_rule(item, schema) for item in node.items]
    else:
        rules = [_rule(node, schema)] * count
    return tuple(rules.pop(0) if is_new else None for is_new in wanted)


def parse_dtype(text: Text, schema: Schema) -> DTypeRule:
    reader = _Reader(text, schema)
    return _complete(reader.dtype(reader.root), None, schema)


def _rule(node: Node, schema: Schema) -> Rule:
    settings: list[tuple[str, _Reader, ast.expr]] = []
    if isinstance(node, Pairs):
        for key, value in node.pairs.values():
            if key.value not in _RULE_KEYS:
                hint = hint_for_key(key, value, _RULE_KEYS)
                raise Problem(f"unknown key `{key.value}` in a rule", hint, key.location)
            if key.value != "shape":
                reader = _Reader(text_of(value, f"`{key.value}`"), schema)
                settings.append((key.value, reader, reader.root))
        if (shape_node := node.get("shape")) is None:
            raise Problem("the rule has no `shape`", _RULES, node.location)
        node = shape_node
    shape: Apply | ShapeFunction
    model = None
    if isinstance(node, Items):
        readers = [_Reader(text_of(item, "a size"), schema) for item in node.items]
        shape = Apply("sizes", tuple(reader.size(reader.root) for reader in readers))
    else:
        reader = _Reader(text_of(node, "`result`"), schema)
        shape, model, keywords = reader.rule()
        settings += [(name, reader, value) for name, value in keywords]
    dtype, strides = None, None
    for name, reader, expression in settings:
        if dtype if name == "dtype" else strides:
            raise Problem(f"the rule sets its {name} twice", "keep one of them", node.location)
        if name == "dtype":
            dtype = reader.dtype(expression)
        else:
            strides = reader.strides(expression)
    return Rule(shape, _complete(dtype, model, schema), strides)


def _complete(dtype: DTypeRule | None, model: str | None, schema: Schema) -> DTypeRule:
    """Fill in what a rule leaves unsaid: a `dtype` argument decides, and else the first tensor."""
    model = model or next((a.name for a in schema.arguments if a.type == TENSOR), None)
    lists = [a.name for a in schema.arguments if a.type == Type("list", TENSOR)]
    model = model or next(iter(lists), None)
    implied = DTypeRule("same", (model,)) if model else DTypeRule("default")
    if dtype is None:
        if not any(a.name == "dtype" and _is_dtype(a) for a in schema.arguments):
            return implied
        dtype = DTypeRule("argument", ("dtype",))
    if dtype.fallback:
        return replace(dtype, fallback=_complete(dtype.fallback, model, schema))
    if dtype.kind == "argument" and schema.argument(dtype.names[0]).type.is_optional:
        return replace(dtype, fallback=implied)
    return dtype


def _is_dtype(argument: Argument) -> bool:
    return argument.type.required.name == "ScalarType"


class _Reader(ExpressionReader):
    """Checks one expression against a schema, and turns it into the model's terms."""

    def __init__(self, text: Text, schema: Schema) -> None:
        super().__init__(text, schema, "rule", _RULES)

    def rule(self) -> tuple[Apply | ShapeFunction, str | None, list[tuple[str, ast.expr]]]:
        """The shape, the tensor that it is modelled on, and the rule's keywords."""
        match self.root:
            case ast.Name(name) if name in self._arguments:
                hint = f'write `like({name})` for a tensor, or `"[*{name}]"` for a list of sizes'
                raise self._problem(self.root, f"`{name}` is a parameter, not a rule", hint)
            case ast.Name("like" | "broadcast" | "reduce" as name):
                raise self._problem(self.root, f"`{name}` needs arguments", _RULES)
            case ast.Name(name) if is_cpp_name(name):
                return ShapeFunction(name), None, []
            case ast.List(items):
                return Apply("sizes", tuple(map(self._size_or_sizes, items))), None, []
            case ast.Call(ast.Name("like" | "broadcast" | "reduce" as name), operands, keywords):
                for keyword in keywords:
                    if keyword.arg not in ("dtype", "strides"):
                        hint = "the keywords are `dtype=` and `strides=`; pass the rest by position"
                        raise self._problem(keyword.value, f"unexpected keyword in `{name}`", hint)
                shape = self._call(name, operands)
                settings = [(str(keyword.arg), keyword.value) for keyword in keywords]
                return shape, self._tensor(operands[0]).name, settings
        raise self._problem(self.root, "unknown kind of rule", _RULES)

    def dtype(self, node: ast.expr) -> DTypeRule:
        match node:
            case ast.Name(name) if name in self._arguments and _is_dtype(self._arguments[name]):
                return DTypeRule("argument", (self._arguments[name].name,))
            case ast.Name(name):
                if name not in DTYPES:
                    raise self._problem(node, f"unknown dtype `{name}`", suggest(name, DTYPES))
                return DTypeRule("fixed", (name,))
            case ast.Attribute(tensor, "dtype"):
                return DTypeRule("same", (self._tensor(tensor).name,))
            case ast.Call(ast.Name("promote"), [_, *_] as operands, []):
                return DTypeRule("promote", tuple(map(self._promoted, operands)))
            case ast.Call(ast.Name(name), [ast.Constant(value)], []) if value is ...:
                if is_cpp_name(name):
                    return DTypeRule("function", (name,))
            case ast.Call(ast.Name("floating" | "real" | "widened" as name), [inner], []):
                return DTypeRule("adjusted", (name,), self.dtype(inner))
            case ast.BoolOp(ast.Or(), [ast.Name() as first, otherwise]):
                argument = self._argument(first)
                if _is_dtype(argument) and argument.type.is_optional:
                    return DTypeRule("argument", (argument.name,), self.dtype(otherwise))
        raise self._problem(node, "cannot read this as a dtype", _DTYPES)

    def strides(self, node: ast.expr) -> Apply | ShapeFunction:
        match node:
            case ast.Name(name) if name in self._arguments:
                return Apply("arrange", (self._memory_format(node),))
            case ast.Name(name) if is_cpp_name(name):
                return ShapeFunction(name)
            case ast.Call(ast.Name("follow"), [_, *_] as tensors, []):
                return Apply("follow", tuple(map(self._tensor, tensors)))
            case ast.Call(ast.Name("preserve"), [tensor, *formats], []) if len(formats) < 2:
                return Apply("preserve", (self._tensor(tensor), *map(self._memory_format, formats)))
        raise self._problem(node, "cannot read this as strides", _STRIDES)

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
            case ast.Name() if typetable.is_int(self._argument(node).type):
                return Variable(self._argument(node).name)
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

    def _call(self, name: str, operands: list[ast.expr]) -> Apply:
        match name, operands:
            case ("like", [_]) | ("broadcast", [_, _, *_]):
                return Apply(name, tuple(map(self._tensor, operands)))
            case "reduce", [tensor, dims]:
                return Apply(name, (self._tensor(tensor), self._dims(dims), False))
            case "reduce", [tensor, dims, keep]:
                return Apply(name, (self._tensor(tensor), self._dims(dims), self._flag(keep)))
        raise self._problem(self.root, f"wrong number of arguments for `{name}`", _RULES)

    def _size_or_sizes(self, node: ast.expr) -> Expression:
        return self._sizes(node.value, 0) if isinstance(node, ast.Starred) else self.size(node)

    def _sizes(self, node: ast.expr, depth: int) -> Expression:
        match node:
            case ast.Attribute(tensor, "shape"):
                return Apply("shape", (self._tensor(tensor),))
            case ast.Name():
                argument = self._argument(node)
                if typetable.is_int_list(argument.type) or argument.type.name == "Size":
                    return Variable(argument.name)
            case ast.Subscript(sizes, ast.Slice(lower, upper, None)) if depth < limits.RULE_DEPTH:
                ends = [self.size(end, depth + 1) if end else None for end in (lower, upper)]
                return Apply("slice", (self._sizes(sizes, depth + 1), *ends))
        hint = "write `x.shape`, an `int[]` parameter, or a slice of one"
        raise self._problem(node, "cannot read this as a list of sizes", hint)

    def _dims(self, node: ast.expr) -> Expression:
        if isinstance(node, ast.Constant) and node.value is None:
            return None
        if isinstance(node, ast.Name):
            argument = self._argument(node)
            type_ = argument.type.required
            if type_.name == "None":
                return None
            if typetable.is_int(type_) or typetable.is_int_list(type_):
                return Variable(argument.name)
        return self.size(node)

    def _flag(self, node: ast.expr) -> Expression:
        if isinstance(node, ast.Constant) and isinstance(node.value, bool):
            return node.value
        if isinstance(node, ast.Name) and typetable.is_bool(self._argument(node).type):
            return Variable(self._argument(node).name)
        raise self._problem(node, "expected a bool", "write True, False or a bool parameter")

    def _memory_format(self, node: ast.expr) -> Variable:
        if isinstance(node, ast.Name) and self._argument(node).type.required.name == "MemoryFormat":
            return Variable(self._argument(node).name)
        raise self._problem(node, "expected a MemoryFormat parameter", _STRIDES)

    def _promoted(self, node: ast.expr) -> str:
        if isinstance(node, ast.Name):
            argument = self._argument(node)
            if argument.type.row.is_array or argument.type.base == "Scalar":
                return argument.name
        raise self._problem(node, "expected a tensor", "name a Tensor or Scalar parameter")

    def _tensor(self, node: ast.expr) -> Variable:
        if isinstance(node, ast.Name) and typetable.is_one_array(self._argument(node).type):
            return Variable(self._argument(node).name)
        hint = "name a Tensor parameter without `?` or `[]`; for those, name a C++ function"
        raise self._problem(node, "expected a tensor", hint)

    def _argument(self, node: ast.Name) -> Argument:
        if node.id not in self._arguments:
            hint = suggest(node.id, self._arguments)
            raise self._problem(node, f"the operator has no parameter `{node.id}`", hint)
        return self._arguments[node.id]
