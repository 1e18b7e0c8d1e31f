"""Emits the reST pages: one for each public name, one for each family, and an index.

They use only what every Sphinx project has. Overloads are described in `entries`, the other
classes in `classes`, and the text of a `doc` is quoted in `markup`.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .. import typetable
from ..names import is_dunder
from ..signatures.api import Api, Function, ResultClass
from ..text import counted
from . import markup
from .classes import read_classes
from .entries import Entries, Entry
from .markup import Block
from .prose import describe
from .render import render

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
    """The pages of a library, by file name, and the overview that leads to them."""

    def __init__(self, api: Api) -> None:
        self._api = api
        self._name = api.library.name
        self._entries = Entries(api)
        self._classes = read_classes(api, self._entries)
        functions = sorted(api.functions, key=_order)
        self._rows = {f: self._row(f) for f in functions if f.role != "constructor"}
        self._paged = [function for function in functions if _has_page(function)]
        described = {function.path: self._entries.of(function) for function in self._paged}
        self._returners = _returners(self._rows)
        self._tables = [*self._families(), *self._other_tables()]
        keys = [row.page for table in self._tables for row in table.rows]
        self._is_small = len(keys) <= _MOST_PAGES_IN_TOCTREES
        self._stems = _stems(self._name, [*keys, *(table.page for table in self._tables)])
        self._parents = {row.page: table for table in self._tables for row in table.rows}
        self.pages: dict[str, str] = {}
        for path, entries in described.items():
            self._add(path, entries)
        self._add_modules()
        self._add_classes()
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
        page = function.path if _has_page(function) else _class_page("Tensor")
        signatures = function.signatures
        doc = next(filter(None, map(describe, signatures)), None)
        if doc is None:
            return _Row(function.path, page, [_sketch(function)])
        is_deprecated = all(signature.operator.deprecated for signature in signatures)
        summary = f"Deprecated. {doc.summary}" if is_deprecated else doc.summary
        return _Row(function.path, page, markup.inline(summary, self._entries.linker(function)))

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
        if classes or results or self._entries.shorthands():
            tables.append(_Table("Types", [*classes, *results], _TYPES))
        return tables

    def _result_summary(self, record: ResultClass) -> list[str]:
        names = " and ".join(f"`{path}`" for path in self._returners[record])
        return markup.inline(f"The named tuple that comes from {names}.", self._entries.linker())

    def _module_summary(self, module: str) -> str:
        return f"{counted(len(self._api.by_module[module]), 'operator')}."

    def _add_modules(self) -> None:
        for module in self._api.submodules:
            rows = [self._rows[f] for f in sorted(self._api.by_module[module], key=_order)]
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
        members = [function for function in self._api.functions if function.is_member]
        entries = [e for f in members if f.role == "constructor" for e in self._entries.of(f)]
        entries = entries or [bare]
        if entries[0] is not bare:
            entries[0] = entries[0]._replace(text=[*bare.text, *entries[0].text])
        sections: dict[str, list[Entry]] = {"Properties": [], "Methods": [], "Special methods": []}
        for function in self._rows:
            if not _has_page(function):
                title = "Special methods" if is_dunder(function.name) else "Methods"
                title = "Properties" if function.role == "property" else title
                sections[title] += self._entries.of(function)
        rows = [row for f, row in self._rows.items() if f.is_member and not is_dunder(f.name)]
        self._add(_class_page("Tensor"), entries, rows=rows, sections=list(sections.items()))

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
        parent = self._parents[key]
        self.pages[f"{self._stems[key]}.rst"] = render(
            "docs/page.rst.j2",
            name=self._name,
            title=markup.plain(f"{self._name}.{key.partition('-')[0]}"),
            module=module,
            entries=entries,
            rows=rows,
            sections=sections,
            parent="" if self._is_small else self._stems[parent.page],
        )


def _order(function: Function) -> tuple[bool, str]:
    return function.name.startswith("_"), function.path


def _has_page(function: Function) -> bool:
    """Whether it has a page of its own. The other members of Tensor are on that of the class."""
    if not function.is_member:
        return True
    is_builtin = function.signatures[0].operator.builtin
    return function.role == "method" and not is_builtin and not is_dunder(function.name)


def _returners(functions: Iterable[Function]) -> dict[ResultClass, list[str]]:
    paths = defaultdict(list)
    for function in functions:
        for record in {signature.result_class for signature in function.signatures}:
            if record:
                paths[record].append(function.path)
    return paths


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
