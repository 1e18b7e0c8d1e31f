"""Parses `equals`, whose language is that of `derivatives` without the gradient."""

import ast

from ..model.derivatives import Formula, Use
from ..model.schema import Schema
from ..model.shapes import Shapes
from ..names import python_name
from .derivatives import FormulaReader
from .nodes import Node, Text, text_of


def parse_formula(node: Node, schema: Schema) -> Formula:
    return _Reader(text_of(node, "`equals`"), schema).formula()


class _Reader(FormulaReader):
    def __init__(self, text: Text, schema: Schema) -> None:
        super().__init__(text, schema, Shapes())
        self._gradient = self._result = ""

    def formula(self) -> Formula:
        text = " ".join(self._text.value.split())
        # A kernel gets no argument for a parameter of the type None.
        variables = (python_name(a.name) for a in self._schema.arguments if a.type.name != "None")
        source = self._source()
        return Formula(source, text, tuple(variables), tuple(self._uses), frozenset(self._modules))

    def _variable(self, node: ast.expr) -> ast.expr | None:
        """A parameter. Any other bare name is one of the package's constants."""
        if not isinstance(node, ast.Name):
            return None
        if argument := self._arguments.get(node.id):
            is_none = argument.type.name == "None"
            return ast.Constant(None) if is_none else ast.Name(python_name(argument.name))
        self._uses.append(Use(node.id, "constant", self._place(node)))
        return self._in_module("_ops", node.id)
