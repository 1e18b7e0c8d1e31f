"""Reads one declaration file, of either kind."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..diagnostics import Problem, Report
from ..model.library import Operator
from .entry import entry_of, library_entry, names_numpy
from .foreign import foreign_operators
from .keys import FILE_KEYS, TYPE_KEYS, check_keys
from .marks import report_marks
from .nodes import Items, Node, Pairs, read, text_of
from .schema import Types

# A foreign file may use the other keys for its own ends.
_TELLING_KEYS = frozenset({"library", "arrays", "doc", "args", "ops"})


class File(NamedTuple):
    """`settings` is the root, if it is a library file."""

    path: Path
    root: Node
    settings: Pairs | None


def read_file(path: Path, report: Report) -> File:
    root = read(path, report)
    if not isinstance(root, Pairs):
        return File(path, root, None)
    has_only_types = all(
        k in TYPE_KEYS and isinstance(v, Pairs) for k, (_, v) in root.pairs.items()
    )
    is_library = root.pairs.keys() & _TELLING_KEYS or (root.pairs and has_only_types)
    return File(path, root, root if is_library else None)


def operators_in(file: File, types: Types, report: Report) -> list[Operator]:
    # The name becomes a title, which must be text and the same in every locale.
    family = os.fsencode(file.path.stem).decode(errors="replace")
    if (root := file.settings) is None:
        return foreign_operators(file.root, file.path, family, report)
    check_keys(root, FILE_KEYS, report)
    report_marks(root, report)
    entries = root.get("ops")
    if isinstance(entries, Items):
        return _library_operators(entries, root, family, types, report)
    if entries is not None or not root.pairs.keys() & {"library", *TYPE_KEYS}:
        hint = "under `ops:`, start each entry with `- func:`"
        report.error(Problem("`ops` must be a list of entries", hint, (entries or root).location))
    return []


def _library_operators(
    entries: Items, root: Pairs, family: str, types: Types, report: Report
) -> list[Operator]:
    # Imported here because foreign files, which are the large ones, have no docs.
    from .doc import in_markup, markup_of, parse_doc, usual_descriptions

    usual = usual_descriptions(root.get("args"))
    follows_numpy = (word := root.get("conventions")) is not None and names_numpy(word)
    markup_of(root)
    operators: list[Operator] = []
    sharers: list[tuple[Node, list[int]]] = []
    latest: dict[tuple[str, str], list[int]] = {}
    for node in entries.items:
        with report.collecting():
            entry = entry_of(node)
            if not (operator := library_entry(entry, family, follows_numpy, types, report)):
                continue
            key = (operator.schema.namespace, operator.schema.name)
            if text := entry.get("doc"):
                latest[key] = []
                sharers.append((text, latest[key]))
            operators.append(operator)
            if operator.is_pickling and key not in latest:
                continue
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
            doc = in_markup(doc, root)
            for index in indices:
                operators[index] = replace(operators[index], doc=doc)
    return operators
