"""Parses the dtype of a result, or of a group of `dtypes`."""

import ast
from dataclasses import replace

from ..diagnostics import suggest
from ..model.rules import DTypeRule
from ..model.schema import TENSOR, Argument, Schema, Type
from ..model.shapes import Shapes
from ..names import is_cpp_name
from ..typetable.dtypes import DTYPES
from .nodes import Text
from .sizes import SizeReader

_DTYPES = (
    "write a dtype, `x.dtype`, `promote(a, b)`, the name of a ScalarType parameter, `floating(D)`,"
    " `real(D)`, `widened(D)`, `dtype or D` or `my_function(...)`"
)


def parse_dtype(text: Text, schema: Schema) -> DTypeRule:
    reader = DTypeReader(text, schema, "rule", _DTYPES, Shapes())
    return complete(reader.dtype(reader.root), None, schema)


def complete(dtype: DTypeRule | None, model: str | None, schema: Schema) -> DTypeRule:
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
        return replace(dtype, fallback=complete(dtype.fallback, model, schema))
    if dtype.kind == "argument" and schema.argument(dtype.names[0]).type.is_optional:
        return replace(dtype, fallback=implied)
    return dtype


def _is_dtype(argument: Argument) -> bool:
    return argument.type.required.name == "ScalarType"


class DTypeReader(SizeReader):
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

    def _promoted(self, node: ast.expr) -> str:
        if isinstance(node, ast.Name):
            argument = self._argument(node)
            if argument.type.row.is_array or argument.type.base == "Scalar":
                return argument.name
        raise self._problem(node, "expected a tensor", "name a Tensor or Scalar parameter")
