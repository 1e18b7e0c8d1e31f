"""Reads a Python expression in a declaration, which is never run while generating."""

import ast
import warnings

from .. import limits
from ..diagnostics import Location, Problem
from ..model.schema import Argument, Schema
from ..names import python_name
from .nodes import QUOTE_COMMAS, Text


class ExpressionReader:
    """`what` is the word for the expression in messages, and `hint` says how to write one."""

    def __init__(self, text: Text, schema: Schema, what: str, hint: str) -> None:
        self._text = text
        self._arguments: dict[str, Argument] = {python_name(a.name): a for a in schema.arguments}
        if "self" in self._arguments:
            self._arguments.setdefault("input", self._arguments["self"])
        if len(text.value) > limits.RULE_LENGTH:
            message = f"the {what} is longer than {limits.RULE_LENGTH} characters"
            raise Problem(message, "move the work to a function of the library's", text.location)
        self._indent = len(text.value) - len(text.value.lstrip())
        try:
            with warnings.catch_warnings(action="ignore"):
                self.root = ast.parse(text.value.strip().replace("\n", " "), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            where = text.at(self._indent + (getattr(error, "offset", None) or 1) - 1)
            reason = getattr(error, "msg", "it is too complex")
            if "never closed" in reason and not text.style:
                hint = f"close it; {QUOTE_COMMAS}"
            raise Problem(f"cannot read the {what}: {reason}", hint, where) from None

    def _place(self, node: ast.expr) -> Location:
        return self._text.at(self._indent + node.col_offset)

    def _problem(self, node: ast.expr, message: str, hint: str) -> Problem:
        return Problem(message, hint, self._place(node))
