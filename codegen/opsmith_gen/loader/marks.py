"""Finds what a draft has left for its author."""

import re

from ..diagnostics import Report
from .nodes import Items, Node, Pairs

# As a rule it names a C++ function, so a draft has stubs and pages but does not link.
MARK = "TODO"
_LINE = re.compile(rf"^ *({MARK})(?:: (.*))?$", re.MULTILINE)


def report_marks(node: Node, report: Report, key: str = "", subject: str = "") -> None:
    """`key` is that of the node, and `subject` names the entry or the type that it is in."""
    if isinstance(node, Pairs):
        func = node.get("func")
        name = getattr(func, "value", "").partition("(")[0]
        for inner, (_, value) in node.pairs.items():
            report_marks(value, report, inner, name or (subject if key == "result" else key))
    elif isinstance(node, Items):
        for item in node.items:
            report_marks(item, report, key, subject)
    elif MARK in node.value:
        for match in _LINE.finditer(node.value):
            what = match[2] or f"`{key}` is not written yet"
            report.warn(f"{MARK} in `{subject}`: {what}", node.at(match.start(1)))
