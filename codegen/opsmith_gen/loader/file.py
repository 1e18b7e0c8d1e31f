"""Reads one declaration file, of either kind."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..diagnostics import Problem, Report
from ..model.library import Operator
from .entry import entry_of, library_entry, names_numpy
from .foreign import foreign_operators
from .keys import FILE_KEYS, check_keys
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
    if not (isinstance(root, Pairs) and root.pairs.keys() & FILE_KEYS.keys()):
        return File(foreign_operators(root, path, family, report))
    check_keys(root, FILE_KEYS, report)
    entries = root.get("ops")
    if isinstance(entries, Items):
        usual = _usual_descriptions(root.get("args"))
        follows_numpy = (node := root.get("conventions")) is not None and names_numpy(node)
        return File(_library_operators(entries, family, usual, follows_numpy, report), root)
    if entries is not None or not root.get("library"):
        hint = "under `ops:`, start each entry with `- func:`"
        report.error(Problem("`ops` must be a list of entries", hint, (entries or root).location))
    return File([], root)


def _usual_descriptions(node: Node | None) -> dict[str, Text]:
    if node is None:
        return {}
    if not isinstance(node, Pairs):
        hint = "write lines of the form `name: Description.`"
        raise Problem("`args` must be a mapping", hint, node.location)
    return {key: text_of(value, f"`{key}`") for key, (_, value) in node.pairs.items()}


def _library_operators(
    entries: Items, family: str, usual: dict[str, Text], follows_numpy: bool, report: Report
) -> list[Operator]:
    # Imported here because foreign files, which are the large ones, have no docs.
    from .doc import parse_doc

    operators: list[Operator] = []
    sharers: list[tuple[Node, list[int]]] = []
    latest: dict[tuple[str, str], list[int]] = {}
    for node in entries.items:
        with report.collecting():
            entry = entry_of(node)
            if not (operator := library_entry(entry, family, follows_numpy, report)):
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
