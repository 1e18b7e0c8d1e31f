"""A call that may show a fault, and what would mend that."""

import ast
from dataclasses import replace
from typing import NamedTuple

from ..calls import Statement
from ..findings import Finding
from ..process import Outcome


class Trial(NamedTuple):
    """A call on which the checkers may disagree with the binding.

    Attributes:
        is_right: It was made to fit the annotations.
        cause: What it has in common with other such calls, and `suggestion` what to do about it.
        result: The annotation of the result.
    """

    subject: str
    statement: Statement
    outcome: Outcome
    is_right: bool
    cause: str
    suggestion: str
    result: str

    def explained(self, found: Finding) -> Finding:
        if found.fault != "wrong-result-type":
            help_ = (
                self.suggestion if self.cause else "widen the annotations so that they take this"
            )
            return replace(found, cause=self.cause or self.subject, suggestion=help_)
        given = _annotation(ast.parse(self.outcome.type, mode="eval").body)
        better = f"{self.result} | None" if given == "None" else given
        cause = "it may be None" if given == "None" else f"{self.result} is {given}"
        return replace(found, cause=cause, suggestion=f"annotate the result as `{better}`")


def _annotation(node: ast.expr) -> str:
    """From the spelling of an outcome's type."""
    match node:
        case ast.Tuple(items):
            return f"tuple[{', '.join(map(_annotation, items)) or '()'}]"
        case ast.List(items) | ast.Set(items):
            return f"{type(node).__name__.lower()}[{_either(items)}]"
        case ast.Dict(keys, values):
            return f"dict[{_either(list(filter(None, keys)))}, {_either(values)}]"
        case ast.Call(ast.Name("iter"), [ast.List(items)]):
            return f"Iterator[{_either(items)}]"
    return ast.unparse(node)


def _either(items: list[ast.expr]) -> str:
    return " | ".join(dict.fromkeys(map(_annotation, items))) or "object"
