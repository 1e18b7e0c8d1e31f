"""Parses `result`. Rules are Python expressions, which are read and never run."""

import ast
import math
import re
from collections.abc import Iterable
from dataclasses import replace

from .. import typetable
from ..diagnostics import Problem, suggest
from ..model.rules import Apply, Expression, Rule, ShapeFunction, Variable
from ..model.schema import TENSOR, Schema
from ..model.shapes import Shapes
from ..names import is_cpp_name, spellings
from .dtype_rules import DTypeReader, complete
from .keys import hint_for_key
from .nodes import Items, Node, Pairs, Text, text_of
from .shapes import as_one_text

_RULES = (
    "write `like(x)`, `broadcast(a, b)`, `reduce(x, dim, keepdim)`, `resize(x, dim, size)`, a list"
    " of sizes or a name"
)
_STRIDES = "write `follow(a, b)`, `preserve(x)`, a MemoryFormat parameter or a name"
_FUNCTIONS = ("like", "broadcast", "reduce", "resize")
_SETTINGS = ("dtype", "strides", "fill")
_CONDITION = re.compile(r"\sif\s+(\w+)\s*\Z")
_WORDS_FOR_NUMBERS = {"inf": math.inf, "nan": math.nan, "true": True, "false": False}


def needs_rule(schema: Schema) -> list[bool]:
    """For each result, whether it is, or may be, a new tensor that generated code allocates."""
    return [
        result.type == TENSOR and (not result.alias or schema.accumulator(result) is not None)
        for result in schema.returns
    ]


def parse_rules(node: Node, schema: Schema, shapes: Shapes) -> tuple[Rule | None, ...]:
    wanted = needs_rule(schema)
    items = node.items if isinstance(node, Items) else [node]
    # Without any `if`, the kernel returns the optional tensors itself.
    if any(map(_condition_in, items)):
        wanted = [
            is_new or (result.type.required == TENSOR and not result.alias)
            for is_new, result in zip(wanted, schema.returns, strict=True)
        ]
    count = sum(wanted)
    if not count:
        hint = "remove `result`: views, arguments and other values need no rule"
        if any(result.type.required == TENSOR and not result.alias for result in schema.returns):
            hint = "end the rule of an optional result with `if PARAMETER`"
        raise Problem("this operator returns no new Tensor", hint, node.location)
    if count == 1 or not isinstance(node, Items):
        items = [node] * count
    elif len(items) != count:
        message = f"`result` has {len(items)} rules for {count} new tensors"
        raise Problem(message, "give one rule for each, or one in quotes for all", node.location)
    remaining = iter(items)
    return tuple(
        _rule(next(remaining), schema, shapes, result.type.is_optional) if is_new else None
        for is_new, result in zip(wanted, schema.returns, strict=True)
    )


def _condition_in(node: Node) -> re.Match[str] | None:
    shape = node.get("shape") if isinstance(node, Pairs) else node
    return _CONDITION.search(shape.value) if isinstance(shape, Text) else None


def _without_condition(text: Text, schema: Schema, is_optional: bool) -> tuple[Text, str]:
    found = _condition_in(text)
    if bool(found) != is_optional:
        message = "only an optional result can have `if`" if found else "this result is optional"
        hint = "write `-> Tensor?` for it" if found else "end its rule with `if PARAMETER`"
        raise Problem(message, hint, text.location)
    if not found:
        return text, ""
    names, place = spellings(a.name for a in schema.arguments), text.at(found.start(1))
    if found[1] not in names:
        raise Problem(
            f"the operator has no parameter `{found[1]}`", suggest(found[1], names), place
        )
    argument = schema.argument(names[found[1]])
    if not (argument.type.is_optional or typetable.is_bool(argument.type)):
        raise Problem(f"`{found[1]}` is never None or false", "name an optional or a bool", place)
    return replace(text, value=text.value[: found.start()]), argument.name


def _rule(node: Node, schema: Schema, shapes: Shapes, is_optional: bool) -> Rule:
    texts: dict[str, Text] = {}
    if isinstance(node, Pairs):
        for key, value in node.pairs.values():
            if key.value not in ("shape", *_SETTINGS):
                hint = hint_for_key(key, value, ("shape", *_SETTINGS))
                raise Problem(f"unknown key `{key.value}` in a rule", hint, key.location)
            if key.value != "shape":
                texts[key.value] = text_of(value, f"`{key.value}`")
        if (shape_node := node.get("shape")) is None:
            raise Problem("the rule has no `shape`", _RULES, node.location)
        node = shape_node
    text, condition = _without_condition(as_one_text(node, "`result`"), schema, is_optional)
    reader = _Reader(text, schema, shapes, [condition])
    shape, model, keywords = reader.rule()
    settings = {name: (reader, value) for name, value in keywords}
    for name, setting in texts.items():
        if name in settings:
            raise Problem(f"the rule sets its {name} twice", "keep one of them", node.location)
        other = _Reader(setting, schema, shapes, [condition])
        settings[name] = other, other.root
    read = {name: getattr(by, name)(value) for name, (by, value) in settings.items()}
    dtype = complete(read.get("dtype"), model, schema)
    rule = Rule(shape, dtype, read.get("strides"), read.get("fill"), condition, reader.shape_text())
    if rule.strides and rule.dynamic_sizes:
        hint = "remove `strides`: such a result is contiguous"
        raise Problem("a result with a dynamic size cannot have strides", hint, node.location)
    return rule


class _Reader(DTypeReader):
    def __init__(self, text: Text, schema: Schema, shapes: Shapes, given: Iterable[str]) -> None:
        super().__init__(text, schema, "rule", _RULES, shapes, given)

    def shape_text(self) -> str:
        root = self.root
        return ast.unparse(
            ast.Call(root.func, root.args, []) if isinstance(root, ast.Call) else root
        )

    def rule(self) -> tuple[Apply | ShapeFunction, str | None, list[tuple[str, ast.expr]]]:
        """The shape, the tensor that it is modelled on, and the rule's keywords."""
        match self.root:
            case ast.Name(name) if name in self._arguments:
                hint = f'write `like({name})` for a tensor, or `"[*{name}]"` for a list of sizes'
                raise self._problem(self.root, f"`{name}` is a parameter, not a rule", hint)
            case ast.Name(name) if name in _FUNCTIONS:
                raise self._problem(self.root, f"`{name}` needs arguments", _RULES)
            case ast.Name(name) if is_cpp_name(name):
                return ShapeFunction(name), None, []
            case ast.List(items):
                return Apply("sizes", tuple(map(self._item, items))), None, []
            case ast.Call(ast.Name(name), operands, keywords) if name in _FUNCTIONS:
                for keyword in keywords:
                    if (
                        keyword.arg not in _SETTINGS
                        or [k.arg for k in keywords].count(keyword.arg) > 1
                    ):
                        hint = "the keywords are `dtype=`, `strides=` and `fill=`, once each"
                        raise self._problem(keyword.value, f"unexpected keyword in `{name}`", hint)
                shape = self._call(name, operands)
                settings = [(str(keyword.arg), keyword.value) for keyword in keywords]
                return shape, self._tensor(operands[0]).name, settings
        raise self._problem(self.root, "unknown kind of rule", _RULES)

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

    def fill(self, node: ast.expr) -> "Expression | float":
        match node:
            case ast.Constant(float(value) | bool(value)):
                return value
            case ast.Name(name) if name in self._arguments:
                if self._arguments[name].type.required.row.code in ("f", "s"):
                    return self._variable(node)
            case ast.Name(name) if name in _WORDS_FOR_NUMBERS:
                return _WORDS_FOR_NUMBERS[name]
            case ast.UnaryOp(ast.USub(), ast.Constant() | ast.Name() as operand):
                if isinstance(number := self.fill(operand), float):
                    return -number
        return self.size(node)

    def _call(self, name: str, operands: list[ast.expr]) -> Apply:
        match name, operands:
            case ("like", [_]) | ("broadcast", [_, _, *_]):
                return Apply(name, tuple(map(self._tensor, operands)))
            case "reduce", [tensor, dims]:
                return Apply(name, (self._tensor(tensor), self._dims(dims), False))
            case "reduce", [tensor, dims, keep]:
                return Apply(name, (self._tensor(tensor), self._dims(dims), self._flag(keep)))
            case "resize", [tensor, dim, size]:
                return Apply(name, (self._tensor(tensor), self.size(dim), self._open_size(size)))
        raise self._problem(self.root, f"wrong number of arguments for `{name}`", _RULES)

    def _item(self, node: ast.expr) -> Expression:
        if isinstance(node, ast.Starred):
            return self._sizes(node.value, 0)
        if isinstance(node, ast.Constant) and node.value is ...:
            return self._batch(node)
        return self._open_size(node)

    def _batch(self, node: ast.expr) -> Expression:
        """Rules see the tensors broadcast, so any that has the batch gives it."""
        assert self._shapes is not None
        optional = {a.name for a in self._arguments.values() if a.type.is_optional}
        for name, _, sizes, _ in self._shapes.batched:
            if name not in optional - self._given:
                shape = Apply("shape", (Variable(name, name in optional),))
                return Apply("slice", (shape, None, -len(sizes))) if sizes else shape
        hint = 'under `shapes`, start the pattern of a tensor that is not optional with `"[..., `'
        raise self._problem(node, "nothing binds `...`", hint)

    def _open_size(self, node: ast.expr) -> Expression:
        """A size that may be left to the kernel."""
        match node:
            case ast.BoolOp(ast.Or()):
                return self._alternatives(node, self._open_size, 0)
            case ast.Call(ast.Name("dynamic"), [], []):
                return Apply("dynamic", (None,))
            case ast.Call(ast.Name("dynamic"), [], [ast.keyword("max", most)]):
                return Apply("dynamic", (self.size(most),))
            case ast.Call(ast.Name("dynamic")):
                raise self._problem(
                    node, "cannot read this", "write `dynamic()` or `dynamic(max=n)`"
                )
        return self.size(node)

    def _dims(self, node: ast.expr) -> Expression:
        if isinstance(node, ast.Constant) and node.value is None:
            return None
        if isinstance(node, ast.Name) and node.id in self._arguments:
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
