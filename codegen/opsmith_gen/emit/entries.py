"""What a page says about each overload of an operator."""

import builtins
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from ..model.doc import Doc
from ..model.library import Operator
from ..signatures.api import Api, Function, Parameter, Signature
from ..signatures.spelling import parameter_list
from ..signatures.typed import plain_result
from ..text import listed
from ..typetable import ROWS, is_package_class
from . import markdown, markup
from .facts import array_classes, sentences
from .markup import Block, Linker
from .prose import describe


class Entry(NamedTuple):
    """One directive of Sphinx's Python domain. Only one entry of a name can be `indexed`."""

    directive: str
    signature: str
    module: str
    indexed: bool = True
    type: str = ""
    value: str = ""
    deprecated: Sequence[Block] = ()
    text: Sequence[Block] = ()
    parameters: Sequence[tuple[str, list[Block]]] = ()
    returns: Sequence[Block] = ()
    raises: Sequence[tuple[str, list[Block]]] = ()
    facts: Sequence[tuple[str, list[Block]]] = ()
    notes: Sequence[list[Block]] = ()
    examples: Sequence[Block] = ()
    warns: Sequence[Block] = ()
    asides: Sequence[tuple[str, list[Block]]] = ()  # Each has a directive, and its content.
    references: Sequence[Block] = ()


_DIRECTIVES = {
    "function": "function",
    "method": "method",
    "operator": "method",
    "property": "property",
    "constructor": "class",
    "static": "staticmethod",
}
# The names that any signature may have. A row of the type table brings its own.
_SPELLINGS = {
    **{name: f"~collections.abc.{name}" for name in ("Sequence", "Iterable")},
    **{name: f"~typing.{name}" for name in ("Any", "Literal", "SupportsIndex")},
}
_STRING = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""


class Entries:
    """Makes the entries of one library."""

    def __init__(self, api: Api) -> None:
        library = api.library
        self._api = api
        self._name = library.name
        self._targets = _link_targets(api)
        self._shorthands = dict(row.shorthand for row in ROWS.values() if row.shorthand)
        self._spellings = _SPELLINGS | {k: v for r in ROWS.values() for k, v in r.spellings.items()}
        phrases = (re.escape(text) for text in self._spellings if not text.isidentifier())
        self._word = re.compile("|".join([_STRING, *phrases, r"[\w.]+"]))
        if not library.has_own_tensor:
            self._shorthands["Tensor"] = (
                f"Any {listed(array_classes(library), 'or')}, with any strides, taken without a "
                "copy. A result is of the same kind as the arguments."
            )
        for name in (
            *api.submodules,
            *self._targets.values(),
            *(t.declared.name for t in library.types),
        ):
            self._shorthands.pop(name, None)
        self._paths = {each.declared.name: each.declared.path for each in library.types}
        self._types = {*api.classes, *(record.name for record in api.result_classes), *self._paths}
        self._types |= {"Tensor"} if library.has_own_tensor else set()
        results = (r.type for operator in api.operators for r in operator.schema.returns)
        self._types |= {type_.base for type_ in results if is_package_class(type_)}
        # Sphinx would link a bare `bool` to any constant or attribute whose name ends so.
        attributes = {field for record in api.result_classes for field in record.fields}
        attributes |= {f.name for f in api.functions if f.role == "property"}
        self._ambiguous = {"bool", *attributes.intersection(dir(builtins))}
        self._used: set[str] = set()
        self.annotation = cache(self._annotation)

    def of(self, function: Function) -> list[Entry]:
        """An entry for each overload. Those that share a doc show its longer parts once."""
        signatures = function.signatures
        if not any(signature.operator.doc for signature in signatures):
            return [self._bare(function, signature) for signature in signatures]
        link = self.linker(function)
        docs = [describe(signature) for signature in signatures]
        keys = [doc and (doc.summary, doc.body, doc.notes, doc.examples) for doc in docs]
        entries = []
        for index, (signature, doc) in enumerate(zip(signatures, docs, strict=True)):
            entry = self._bare(function, signature)
            if doc:
                if keys[index] in keys[:index]:
                    doc = replace(doc, body="", notes=(), warnings=(), see_also="", references="")
                entry = with_doc(entry, doc, link)
                if keys[index] in keys[index + 1 :]:
                    entry = entry._replace(examples=())
                deprecated = markup.blocks(signature.operator.deprecated, link)
                said = sentences(signature, self._api.library)
                facts = [(label, markup.blocks(text)) for label, text in said]
                facts += [("Assignable", markup.blocks("Yes"))] if function.setter else []
                asides = [*_history(signature.operator, link), *entry.asides]
                entry = entry._replace(deprecated=deprecated, facts=facts, asides=asides)
            entries.append(entry)
        return entries

    def shorthands(self) -> list[Entry]:
        """An entry for each shorthand that the entries made so far have used."""
        return [
            Entry("type", name, self._name, text=markup.blocks(text))
            for name, text in sorted(self._shorthands.items())
            if name in self._used
        ]

    def linker(self, function: Function | None = None) -> Linker:
        """Finds the operator that a name means, in the doc of `function` or else the library's."""
        bound = [p for s in function.signatures for p in s.bound] if function else []
        parameters = {name for p in bound for name in (p.name, p.argument.name)}
        scope = (
            f"{function.scope}."
            if function and function.scope and not function.is_of_tensor
            else ""
        )
        inner = f"{function.module}." if function and function.module else ""

        def link(name: str) -> str | None:
            path = next(
                filter(None, (self._targets.get(each + name) for each in (scope, inner, ""))), None
            )
            return f"{self._name}.{path}" if path and name not in parameters else None

        return link

    def _bare(self, function: Function, signature: Signature) -> Entry:
        directive = _DIRECTIVES[function.role]
        module = f"{self._name}.{function.module}" if function.module else self._name
        name = f"{function.owner}.{function.name}" if function.is_member else function.name
        result = self.annotation(plain_result(signature))
        indexed = signature is function.signatures[0]
        if function.role == "property":
            return Entry(directive, name, module, indexed, result)
        parameters = signature.parameters
        annotations = [self.annotation(p.expected) for p in parameters]
        parts = ", ".join(parameter_list(signature, annotations, [*map(self._default, parameters)]))
        if function.role == "constructor":
            return Entry(directive, f"{function.owner}({parts})", module, indexed)
        return Entry(directive, f"{name}({parts}) -> {result}", module, indexed)

    def _annotation(self, source: str) -> str:
        """Full names, since a short one such as `bool` or `dtype` could find something else."""
        return self._word.sub(self._full_name, source)

    def _full_name(self, match: re.Match[str]) -> str:
        name = self._spellings.get(match[0], match[0])
        if name in self._types or name in self._shorthands:
            self._used.add(name)
            return f"~{self._name}.{self._paths.get(name, name)}"
        name = name.removeprefix("builtins.")
        return f"~builtins.{name}" if name in self._ambiguous else name

    def _default(self, parameter: Parameter) -> str | None:
        source = parameter.default
        if source and source != "None" and parameter.type.row.members:
            return re.sub(r"\b(?!None\b)\w+", rf"{self._name}.\g<0>", source)
        return source


def _history(operator: Operator, link: Linker) -> Iterator[tuple[str, list[Block]]]:
    if operator.added:
        yield f"versionadded:: {operator.added}", []
    for version, text in operator.changed:
        yield f"versionchanged:: {version}", [Block("paragraph", markup.inline(text, link))]


def reader_of(doc: Doc, usual: markup.Reader = markup.blocks) -> markup.Reader:
    """`usual` reads a section of plain text. Markdown has nothing better for some."""
    if doc.markup == "markdown" and usual in (markup.blocks, markup.citations):
        return markdown.blocks
    return markup.as_rst if doc.markup == "rst" else usual


def with_doc(entry: Entry, doc: Doc, link: Linker = markup.no_links) -> Entry:
    def read(text: str, reader: markup.Reader = markup.blocks) -> list[Block]:
        return reader_of(doc, reader)(text, link)

    has_fields = sum(line[:1].strip() != "" for line in doc.returns.split("\n")) > 1
    warned = [Block("bullet", markup.inline(f"`{n}`: {t}", link)) for n, t in doc.warns]
    asides = [
        *(("warning::", read(text)) for text in doc.warnings),
        ("seealso::", markup.terms(doc.see_also, link)),
    ]
    return entry._replace(
        text=[*read(doc.summary), *read(doc.body)],
        parameters=[(markup.plain(name), read(text)) for name, text in doc.parameters.items()],
        returns=read(doc.returns, markup.terms if has_fields else markup.blocks),
        raises=[(markup.plain(name), read(text)) for name, text in doc.raises],
        warns=warned,
        asides=[(directive, blocks) for directive, blocks in asides if blocks],
        notes=[note for text in doc.notes if (note := read(text))],
        references=read(doc.references, markup.citations),
        examples=[block for text in doc.examples for block in read(text, markup.example)],
    )


def _link_targets(api: Api) -> dict[str, str]:
    """The path of a function, by each way to write its name. A function wins over a method."""
    paths = {f.path: f.path for f in api.functions if f.role != "constructor"}
    members = {f.name: f.path for f in api.functions if f.is_of_tensor and f.path in paths}
    declared = {
        f"{f.module}_{f.name}": f.path for f in api.functions if f.module and not f.is_member
    }
    declared |= {
        f"{f.owner}.{f.name}": f.path for f in api.functions if f.owner and f.path in paths
    }
    declared |= {each.name: each.path for each in api.library.named}
    paths |= {each.path: each.path for each in api.library.named}
    full = {f"{api.library.name}.{path}": path for path in paths}
    # A bare `shape` or `dtype` is more often a plain word than the member that every Tensor has.
    for function in api.functions:
        if function.signatures[0].operator.builtin:
            members.pop(function.name, None)
    return members | declared | full | paths
