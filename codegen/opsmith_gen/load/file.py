"""Reads one declaration file, of either kind."""

import os
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..diagnostics import Problem, Report
from ..model.library import Operator
from .entry import foreign_entry, library_entry
from .keys import ENTRY_KEYS, FILE_KEYS, FOREIGN_KEYS, check_keys
from .nodes import Items, Node, Pairs, Text, read, text_of


@dataclass
class File:
    """A file's operators, and its top-level keys if it is a library file."""

    operators: list[Operator] = field(default_factory=list)
    settings: Pairs | None = None


def read_file(path: Path, report: Report) -> File:
    root = read(path, report)
    # The name becomes a title, which must be text and the same in every locale.
    family = os.fsencode(path.stem).decode(errors="replace")
    if isinstance(root, Items):
        return File(_foreign_operators(root, path, family, report))
    if isinstance(root, Text) or not root.pairs.keys() & FILE_KEYS.keys():
        hint = "a library file has `ops:`, and a foreign file is a list; each entry needs a `func`"
        raise Problem("the file declares no operator schemas", hint, root.location)
    check_keys(root, FILE_KEYS, report)
    entries = root.get("ops")
    if isinstance(entries, Items):
        usual = _usual_descriptions(root.get("args"))
        return File(_library_operators(entries, family, usual, report), root)
    if entries is not None or not root.get("library"):
        hint = "under `ops:`, start each entry with `- func:`"
        report.error(Problem("`ops` must be a list of entries", hint, (entries or root).location))
    return File([], root)


def _usual_descriptions(node: Node | None) -> dict[str, str]:
    if node is None:
        return {}
    if not isinstance(node, Pairs):
        hint = "write lines of the form `name: Description.`"
        raise Problem("`args` must be a mapping", hint, node.location)
    return {key: text_of(value, f"`{key}`").value.strip() for key, (_, value) in node.pairs.items()}


def _entry(node: Node) -> Pairs:
    if not isinstance(node, Pairs):
        raise Problem("an entry must be a mapping", "write `- func: ...`", node.location)
    return node


def _foreign_operators(root: Items, path: Path, family: str, report: Report) -> list[Operator]:
    operators = []
    unused: Counter[str] = Counter()
    references = 0
    for node in root.items:
        if isinstance(node, Pairs) and "op" in node.pairs and "func" not in node.pairs:
            references += 1
            continue
        try:
            entry = _entry(node)
            unused.update(key for key in entry.pairs if key not in FOREIGN_KEYS)
            operators.append(foreign_entry(entry, family))
        except Problem as problem:
            report.reject(problem, _label(node), foreign=True)
    if not any(isinstance(node, Pairs) and "func" in node.pairs for node in root.items):
        hint = "each entry needs a `func`: a name alone does not say what to bind"
        raise Problem("the file declares no operator schemas", hint, root.location)
    remarks = [f"{len(operators):,} schemas without kernels or docs"]
    if references:
        remarks.append(f"{references:,} `op:` entries only name operators declared elsewhere")
    if unused:
        remarks.append("unused keys: " + ", ".join(key for key, _ in unused.most_common()))
    if unused.keys() & ENTRY_KEYS.keys() - {"dispatch"}:
        remarks.append("to make it a library file, put the list under `ops:`")
    report.note(f"{path} is a foreign file: " + "; ".join(remarks))
    return operators


def _label(node: Node) -> str:
    func = node.get("func") if isinstance(node, Pairs) else None
    name = re.match(r"\s*([\w:.]{1,200})", func.value) if isinstance(func, Text) else None
    return name[1] if name else "entry"


def _library_operators(
    entries: Items, family: str, usual: dict[str, str], report: Report
) -> list[Operator]:
    # Imported here because foreign files, which are the large ones, have no docs.
    from .doc import parse_doc

    operators: list[Operator] = []
    sharers: list[tuple[Node, list[int]]] = []
    latest: dict[tuple[str, str], list[int]] = {}
    for node in entries.items:
        with report.collecting():
            entry = _entry(node)
            if not (operator := library_entry(entry, family, report)):
                continue
            key = (operator.schema.namespace, operator.schema.name)
            if text := entry.get("doc"):
                latest[key] = []
                sharers.append((text, latest[key]))
            operators.append(operator)
            if key not in latest:
                hint = "add `doc: |` with a sentence, and an `Args:` section for the parameters"
                raise Problem(f"`{operator.schema.full_name}` has no doc", hint, operator.location)
            latest[key].append(len(operators) - 1)
    for text, indices in sharers:
        with report.collecting():
            # What is assigned to a property needs no description of its own.
            sharing = [operators[i] for i in indices]
            described = [op for op in sharing if "setter" not in op.variants] or sharing
            doc = parse_doc(text_of(text, "`doc`"), described, usual, report)
            for index in indices:
                operators[index] = replace(operators[index], doc=doc)
    return operators
