"""Emits the reST pages: one for each public name, one for each family, and an index.

They use only what every Sphinx project has. Overloads are described in `entries`, the other
classes in `classes`, and the text of a `doc` is quoted in `markup`.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .. import typetable
from ..model.doc import MARKUPS, Doc
from ..names import is_dunder
from ..signatures.api import Api, Function, ResultClass
from ..text import counted
from . import markup
from .classes import read_classes
from .entries import Entries, Entry, reader_of
from .markup import Block
from .prose import describe, result_summary
from .render import render
from .type_pages import describe_constant, describe_type, sections, with_constructors

_TYPES = "all-types"

# A theme lists every page of a toctree on every other, which takes quadratic time and space.
# A larger library's pages are reached from the tables and by search.
_MOST_PAGES_IN_TOCTREES = 300
_LONGEST_STEM = 180


class _Row(NamedTuple):
    """A line of a summary table. `page` is the key of the page that has the entry."""

    path: str
    page: str
    summary: list[str]


class _Table(NamedTuple):
    title: str
    rows: list[_Row]
    page: str


def emit(api: Api) -> dict[str, str]:
    site = Site(api)
    return {"index.rst": site.index(), **site.pages}


class Site:
    """The pages of a library, by file name, and the overview that leads to them.

    Attributes:
        origins: Where the subject of a page is declared, by the page's stem.
        parents: For each page that is in no toctree, the stem of the table that lists it.
    """

    def __init__(self, api: Api) -> None:
        self._api = api
        self._name = api.library.name
        self._entries = Entries(api)
        self._classes = read_classes(api, self._entries)
        functions = sorted(api.functions, key=_order)
        self._rows = {f: self._row(f) for f in functions if f.role != "constructor"}
        self._paged = [function for function in functions if _has_page(function)]
        described = {function.path: self._entries.of(function) for function in self._paged}
        self._tables = [*self._families(), *self._other_tables()]
        keys = [row.page for table in self._tables for row in table.rows]
        self._is_small = len(keys) <= _MOST_PAGES_IN_TOCTREES
        self._stems = _stems(self._name, [*keys, *(table.page for table in self._tables)])
        self._tables_by_page = {row.page: table for table in self._tables for row in table.rows}
        self.pages: dict[str, str] = {}
        self.parents: dict[str, str] = {}
        places = {f.path: f.signatures[0].operator for f in self._paged}
        declared = {path: each.location for path, each in places.items() if not each.builtin}
        declared |= {_class_page(t.declared.path): t.location for t in api.library.types}
        declared |= {each.path: each.location for each in api.library.constants}
        self.origins = {self._stems[key]: place for key, place in declared.items()}
        for path, entries in described.items():
            self._add(path, entries)
        self._add_modules()
        self._add_classes()
        self._add_declared()
        self._add_tables()

    def index(self) -> str:
        """A page that needs no extension: the overview under the library's name."""
        title = markup.plain(self._name)
        return render("docs/index.rst.j2", name=self._name, title=title, overview=self.overview())

    def overview(self, folder: str = "") -> str:
        """The tables, for a document from which `folder` leads to the pages."""
        return render(
            "docs/overview.rst.j2",
            name=self._name,
            text=markup.blocks(self._api.library.doc, self._entries.linker()),
            tables=self._tables,
            folder=folder,
            toctree=[self._stems[table.page] for table in self._tables],
        )

    def _row(self, function: Function) -> _Row:
        page = function.path if _has_page(function) else _class_page(function.scope)
        signatures = function.signatures
        doc = next(filter(None, map(describe, signatures)), None)
        if doc is None:
            return _Row(function.path, page, [_sketch(function)])
        is_deprecated = all(signature.operator.deprecated for signature in signatures)
        summary = f"Deprecated. {doc.summary}" if is_deprecated else doc.summary
        return _Row(function.path, page, _summary(summary, doc, self._entries.linker(function)))

    def _families(self) -> list[_Table]:
        """A table for each declaration file, in the files' order: functions, then methods."""
        operators = self._api.library.operators
        rows: dict[str, list[_Row]] = {op.family: [] for op in operators if not op.builtin}
        for function in sorted(self._paged, key=lambda f: (f.name.startswith("_"), f.is_member)):
            rows[function.signatures[0].operator.family].append(self._rows[function])
        rows = {family: found for family, found in rows.items() if found}
        return [
            _Table(_title(family) if len(rows) > 1 else "Operators", found, f"{family}-family")
            for family, found in rows.items()
        ]

    def _other_tables(self) -> list[_Table]:
        api = self._api
        classes = [
            _Row(name, _class_page(name), markup.inline(class_.summary))
            for name, class_ in self._classes.items()
        ]
        results = [
            _Row(record.name, _class_page(record.name), self._result_summary(record))
            for record in sorted(api.result_classes, key=lambda record: record.name)
        ]
        modules = [
            _Row(module, f"{module}-module", markup.inline(self._module_summary(module)))
            for module in api.submodules
        ]
        tables = [_Table("Submodules", modules, "all-submodules")] if modules else []
        declared = [self._named_row(_class_page(t.declared.path), t.doc) for t in api.library.types]
        if declared or classes or results or self._entries.shorthands():
            tables.append(_Table("Types", [*declared, *classes, *results], _TYPES))
        if constants := [self._named_row(each.path, each.doc) for each in api.library.constants]:
            tables.append(_Table("Constants", constants, "all-constants"))
        return tables

    def _named_row(self, page: str, doc: Doc) -> _Row:
        return _Row(
            page.partition("-")[0], page, _summary(doc.summary, doc, self._entries.linker())
        )

    def _result_summary(self, record: ResultClass) -> list[str]:
        return markup.inline(result_summary(record, self._api), self._entries.linker())

    def _module_summary(self, module: str) -> str:
        count = sum(not function.is_member for function in self._api.by_module[module])
        return f"{counted(count, 'operator')}." if count else "Types and constants."

    def _add_modules(self) -> None:
        named = defaultdict(list)
        for table in (each for each in self._tables if each.page in (_TYPES, "all-constants")):
            for row in table.rows:
                named[row.path.rpartition(".")[0]].append(row)
        for module in self._api.submodules:
            functions = (each for each in self._api.by_module[module] if not each.is_member)
            rows = [self._rows[function] for function in sorted(functions, key=_order)]
            rows += named[module]
            self._add(f"{module}-module", [], rows=rows, module=f"{self._name}.{module}")

    def _add_classes(self) -> None:
        api, annotation = self._api, self._entries.annotation
        for name, class_ in self._classes.items():
            if name == "Tensor":
                self._add_tensor(class_.entries[0])
                continue
            constants = [
                Entry("data", constant, self._name, type=annotation(name))
                for constant, owner in api.constants.items()
                if owner == name
            ]
            self._add(_class_page(name), class_.entries, sections=[("Constants", constants)])
        for record in api.result_classes:
            text = [Block("paragraph", self._result_summary(record))]
            entries = [Entry("class", record.name, self._name, text=text)]
            for field, type_ in zip(record.fields, record.types, strict=True):
                result = annotation(typetable.result_annotation(type_))
                entries.append(
                    Entry("attribute", f"{record.name}.{field}", self._name, type=result)
                )
            self._add(_class_page(record.name), entries)

    def _add_tensor(self, bare: Entry) -> None:
        entries = with_constructors(bare, self._api.members["Tensor"], self._entries)
        members = [function for function in self._rows if function.is_of_tensor]
        inline = sections(
            [function for function in members if not _has_page(function)], self._entries
        )
        rows = [self._rows[function] for function in members if not is_dunder(function.name)]
        self._add(_class_page("Tensor"), entries, rows=rows, sections=inline)

    def _add_declared(self) -> None:
        for own in self._api.library.types:
            entries, members = describe_type(own, self._api, self._entries)
            self._add(_class_page(own.declared.path), entries, sections=members)
        for constant in self._api.library.constants:
            self._add(constant.path, [describe_constant(constant, self._name, self._entries)])

    def _add_tables(self) -> None:
        for table in self._tables:
            is_types = table.page == _TYPES
            self.pages[f"{self._stems[table.page]}.rst"] = render(
                "docs/table.rst.j2",
                name=self._name,
                table=table,
                toctree=[(r.path, self._stems[r.page]) for r in table.rows if self._is_small],
                shorthands=self._entries.shorthands() if is_types else [],
            )

    def _add(
        self,
        key: str,
        entries: list[Entry],
        *,
        rows: Sequence[_Row] = (),
        sections: Sequence[tuple[str, list[Entry]]] = (),
        module: str = "",
    ) -> None:
        parent = self._tables_by_page[key]
        if not self._is_small:
            self.parents[self._stems[key]] = self._stems[parent.page]
        self.pages[f"{self._stems[key]}.rst"] = render(
            "docs/page.rst.j2",
            name=self._name,
            title=markup.plain(f"{self._name}.{key.partition('-')[0]}"),
            module=module,
            entries=entries,
            rows=rows,
            sections=sections,
            parent=self.parents.get(self._stems[key], ""),
        )


def _summary(text: str, doc: Doc, link: markup.Linker) -> list[str]:
    if doc.markup == MARKUPS[0]:
        return markup.inline(text, link)
    # A reference to a footnote holds only on the operator's own page.
    blocks = reader_of(doc)(re.sub(r" ?\[\w+\]_", "", text), link)
    return [line for block in blocks for line in block.lines]


def _order(function: Function) -> tuple[bool, str]:
    return function.name.startswith("_"), function.path


def _has_page(function: Function) -> bool:
    """Whether it has a page of its own. The other members are on that of their class."""
    if not function.is_member:
        return True
    is_builtin = function.signatures[0].operator.builtin
    is_named = function.role in ("method", "static") and not is_dunder(function.name)
    return function.is_of_tensor and is_named and not is_builtin


def _sketch(function: Function) -> str:
    """What stands in for the summary of a foreign operator: its first overload's parameters."""
    first, *others = function.signatures
    names = [p.name for p in first.parameters if p.required]
    parts = [*names, "..."] if len(names) < len(first.parameters) else names
    call = markup.code(f"({', '.join(parts)})")
    return f"{call}, one of {len(others) + 1} overloads" if others else call


def _class_page(name: str) -> str:
    return f"{name}-class"


def _title(family: str) -> str:
    words = " ".join(family.replace("_", " ").split())
    return markup.plain(words[:1].upper() + words[1:]) or "Operators"


def _stems(library: str, keys: Iterable[str]) -> dict[str, str]:
    """A file name for each page, which no file system confuses with another.

    The library's name comes first, so that an operator called `index` or `search` is no special
    case. Of names that differ only by case, the one in lower case keeps its plain stem.
    """
    stems: dict[str, str] = {}
    taken: set[str] = set()
    for key in sorted(keys, reverse=True):
        stem = base = re.sub(r"[^A-Za-z0-9_.-]", "-", f"{library}.{key}")[:_LONGEST_STEM]
        number = 1
        while stem.lower() in taken:
            number += 1
            stem = f"{base}-{number}"
        taken.add(stem.lower())
        stems[key] = stem
    return stems
