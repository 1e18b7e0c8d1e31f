"""Reads the schemas in another project's file, and sums up the rest."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ..diagnostics import Problem, Report
from ..model.library import Operator
from ..text import counted
from .entry import entry_of, foreign_entry
from .keys import ENTRY_KEYS, FOREIGN_KEYS
from .nodes import Items, Node, Pairs, Text

_NAME = re.compile(r"\s*([\w:.]{1,200})\s*")


def foreign_operators(root: Node, path: Path, family: str, report: Report) -> list[Operator]:
    unused: Counter[str] = Counter()
    nodes = list(_entries(root, unused))
    if not any(isinstance(node, Pairs) and "func" in node.pairs for node in nodes):
        hint = "each entry needs a `func`: a name alone does not say what to bind"
        hint = hint if nodes else "list the entries under `ops:`, each with a `func`"
        raise Problem("the file declares no operator schemas", hint, root.location)
    operators = []
    references = names = 0
    for node in nodes:
        if isinstance(node, Text) and _NAME.fullmatch(node.value):
            names += 1
        elif isinstance(node, Pairs) and "op" in node.pairs and "func" not in node.pairs:
            references += 1
        else:
            try:
                entry = entry_of(node)
                unused.update(key for key in entry.pairs if key not in FOREIGN_KEYS)
                operators.append(foreign_entry(entry, family))
            except Problem as problem:
                report.reject(problem, _label(node), foreign=True)
    remarks = [f"{len(operators):,} schemas without kernels or docs"]
    if names:
        remarks.append(f"{counted(names, 'bare name')} without a schema")
    if references:
        remarks.append(f"{references:,} `op:` entries only name operators declared elsewhere")
    if unused:
        remarks.append("unused keys: " + ", ".join(key for key, _ in unused.most_common()))
    if unused.keys() & ENTRY_KEYS.keys() - {"dispatch"}:
        remarks.append("to make it a library file, put the list under `ops:`")
    report.note(f"{path} is a foreign file: " + "; ".join(remarks))
    return operators


def _entries(node: Node, unused: Counter[str]) -> Iterator[Node]:
    """The items of each list at or below the node. Keys that hold plain text go to `unused`."""
    if isinstance(node, Items):
        yield from node.items
    elif isinstance(node, Pairs):
        for key, (_, value) in node.pairs.items():
            if isinstance(value, Text):
                unused[key] += 1
            yield from _entries(value, unused)


def _label(node: Node) -> str:
    func = node.get("func") if isinstance(node, Pairs) else None
    name = _NAME.match(func.value) if isinstance(func, Text) else None
    return name[1] if name else "entry"
