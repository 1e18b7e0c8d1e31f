"""Reads a YAML file into nodes that know their place.

Every scalar stays text, so that `no` and `1.0` mean whatever their key needs them to.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import yaml

from .. import limits
from ..diagnostics import Location, Problem, Report, Source

QUOTE_COMMAS = "inside `{...}`, put any key or value that holds a comma in quotes"
_VISIBLE = re.compile(r"\S")


@dataclass(slots=True)
class Text:
    value: str
    location: Location
    style: str  # Empty if plain; else a quote, `|` or `>`.

    def at(self, offset: int) -> Location:
        """Where `value[offset]` stands in the file, past any quotes, folds and indents."""
        source, line, column = self.location
        if self.style in ("|", ">"):
            line, column = line + 1, 1
        elif self.style:
            column += 1
        found = self.location
        visible = _visible_characters(source, line, column)
        for wanted in "".join(self.value[: offset + 1].split()):
            # Quoting adds at most one character before each of the value's own.
            nearby = islice(visible, 2)
            place = next((where for character, where in nearby if character == wanted), None)
            if place is None:
                break
            found = place
        return found


def _visible_characters(source: Source, line: int, column: int) -> Iterator[tuple[str, Location]]:
    for number in range(line, len(source.lines) + 1):
        for match in _VISIBLE.finditer(source.lines[number - 1], column - 1):
            yield match[0], Location(source, number, match.start() + 1)
        column = 1


@dataclass(slots=True)
class Items:
    items: list[Node]
    location: Location


@dataclass(slots=True)
class Pairs:
    pairs: dict[str, tuple[Text, Node]]
    location: Location

    def get(self, key: str) -> Node | None:
        pair = self.pairs.get(key)
        return pair[1] if pair else None


Node: TypeAlias = Text | Items | Pairs


def text_of(node: Node, what: str) -> Text:
    if not isinstance(node, Text):
        raise Problem(f"{what} must be text", "put the value in quotes", node.location)
    if not node.value.strip():
        raise Problem(f"{what} is empty", "give it a value, or remove it", node.location)
    return node


def words_of(node: Node, what: str) -> list[Text]:
    """The items of a list, which may also be written as one text with commas."""
    if isinstance(node, Pairs) or (isinstance(node, Items) and not node.items):
        raise Problem(f"{what} must list at least one name", "write `[a, b]`", node.location)
    if isinstance(node, Items):
        return [text_of(item, f"an item of {what}") for item in node.items]
    words = [word.strip() for word in text_of(node, what).value.split(",") if word.strip()]
    return [Text(word, node.location, node.style) for word in words or [node.value]]


def read(path: Path, report: Report) -> Node:
    """The root of the file. Repeated keys go to `report`; what stops the reading is raised."""
    source = Source(path, _read_text(path))
    try:
        return _Composer(source, report).compose()
    except yaml.MarkedYAMLError as error:
        raise _syntax_problem(source, error) from None
    except yaml.reader.ReaderError as error:
        before = source.text.encode()[: error.position].decode(errors="ignore").split("\n")
        where = Location(source, len(before), len(before[-1]) + 1)
        raise Problem(f"invalid YAML: {error.reason}", "remove the character", where) from None


def _read_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise Problem(f"cannot read {path}: {error.strerror}", "check the path") from None
    except UnicodeDecodeError as error:
        raise Problem(f"{path} is not UTF-8 text: {error.reason}", "save it as UTF-8") from None
    if len(text) > limits.FILE_BYTES:
        size = f"{limits.FILE_BYTES // 2**20} MiB"
        raise Problem(f"{path} is larger than {size}", "split it into several files")
    return text


def _syntax_problem(source: Source, error: yaml.MarkedYAMLError) -> Problem:
    mark = error.problem_mark or error.context_mark
    line, column = (mark.line, mark.column) if mark else (0, 0)
    text = source.lines[line] if line < len(source.lines) else ""
    message = " ".join(filter(None, [error.problem, error.context]))
    if re.match(r" *\t", text):
        message, hint = "a tab indents this line", "indent with spaces"
    elif spaced := re.search(r"^.*\xa0", source.text, re.MULTILINE):
        number = source.text.count("\n", 0, spaced.end()) + 1
        hint = f"line {number} has a non-breaking space: replace each with a plain one"
    elif source.text.lstrip().startswith("```"):
        hint = "remove the lines of backticks around the YAML"
    elif "depth" in message:
        hint = "flatten it"
    elif "mapping values" in message and re.search(r"^\s*(Args|Returns|Raises|Examples?):", text):
        hint = "start a text of several lines with `doc: |`"
    elif re.search(r"[\[,:]\s*\*|\[.*\[", text):
        hint = "put the whole value in quotes: YAML gives `*` and `[` a meaning of their own"
    else:
        hint = "check the indentation, and quote any value that holds `: `, `#` or brackets"
    return Problem(f"invalid YAML: {message}", hint, Location(source, line + 1, column + 1))


class _Composer:
    """Builds nodes from the parser's events, which lets it stop at the first passed limit."""

    def __init__(self, source: Source, report: Report) -> None:
        self._source = source
        self._report = report
        self._events: Iterator[Any] = yaml.parse(source.text, Loader=yaml.CSafeLoader)
        self._anchors: dict[str, tuple[Node, int, int]] = {}
        self._nodes = 0
        self._characters = 0

    def compose(self) -> Node:
        documents = [
            self._node(next(self._events), 0)
            for event in self._events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
        documents = [node for node in documents if not isinstance(node, Text) or node.value]
        if not documents:
            hint = "declare `library`, `arrays` and `ops`"
            raise Problem("the file is empty", hint, Location(self._source, 1, 1))
        if len(documents) > 1:
            hint = "remove the `---` between them, or use one file for each"
            raise Problem("the file holds a second YAML document", hint, documents[1].location)
        return documents[0]

    def _node(self, event: Any, depth: int) -> Node:
        mark = event.start_mark
        where = Location(self._source, mark.line + 1, mark.column + 1)
        nodes, characters = self._nodes, self._characters
        node: Node
        if isinstance(event, yaml.ScalarEvent):
            node = Text(event.value, where, event.style or "")
            self._count(1, len(event.value), where)
        elif isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), where)
        elif depth >= limits.YAML_DEPTH:
            raise Problem(f"nested deeper than {limits.YAML_DEPTH} levels", "flatten it", where)
        else:
            self._count(1, 0, where)
            children = []
            while not isinstance(child := next(self._events), yaml.CollectionEndEvent):
                children.append(self._node(child, depth + 1))
            is_list = isinstance(event, yaml.SequenceStartEvent)
            node = Items(children, where) if is_list else self._pairs(children, where)
        if event.anchor:
            self._anchors[event.anchor] = (node, self._nodes - nodes, self._characters - characters)
        return node

    def _alias(self, anchor: str, where: Location) -> Node:
        if anchor not in self._anchors:
            hint = f"define `&{anchor}` above; if this is a list of sizes, put all of it in quotes"
            raise Problem(f"YAML reads `*{anchor}` as an alias, and it has no anchor", hint, where)
        node, nodes, characters = self._anchors[anchor]
        self._count(nodes, characters, where)
        return node

    def _count(self, nodes: int, characters: int, where: Location) -> None:
        self._nodes += nodes
        self._characters += characters
        if self._nodes > limits.YAML_NODES or self._characters > limits.YAML_CHARACTERS:
            limit = f"{limits.YAML_NODES:,} values or {limits.YAML_CHARACTERS:,} characters"
            raise Problem(f"the file expands to more than {limit}", "use fewer aliases", where)

    def _pairs(self, children: list[Node], where: Location) -> Pairs:
        pairs: dict[str, tuple[Text, Node]] = {}
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key, Text):
                self._report.error(Problem("a key must be text", "put it in quotes", key.location))
            elif key.value in pairs:
                hint = (
                    f"keep either this one or the one on line {pairs[key.value][0].location.line}"
                )
                self._report.error(
                    Problem(f"the key `{key.value}` is repeated", hint, key.location)
                )
            else:
                pairs[key.value] = (key, value)
        if "<<" in pairs:
            _, merged = pairs.pop("<<")
            for base in merged.items if isinstance(merged, Items) else [merged]:
                if not isinstance(base, Pairs):
                    raise Problem("`<<` merges only mappings", "write `<<: *anchor`", base.location)
                pairs |= {key: pair for key, pair in base.pairs.items() if key not in pairs}
        return Pairs(pairs, where)
