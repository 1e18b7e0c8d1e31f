"""Parses `doc`, and holds it against the parameters that it describes."""

import doctest
import inspect
import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import replace

from docstring_parser import ParseError
from docstring_parser.google import GoogleParser, Section, SectionType

from .. import limits
from ..diagnostics import Location, Problem, Report, suggest
from ..model.doc import MARKUPS, Doc
from ..model.library import Operator
from ..names import python_name, spellings
from . import numpy_style
from .nodes import Node, Pairs, Text, text_of

# Each sort of section, with its titles.
_SORTS = {
    "args": ("Args", "Arguments", "Parameters", "Keyword Args", "Other Parameters"),
    "result": ("Returns",),
    "errors": ("Raises",),
    "warned": ("Warns",),
    "note": ("Note", "Notes"),
    "caution": ("Warning", "Warnings"),
    "related": ("See Also", "See also"),
    "cited": ("References",),
    "sample": ("Example", "Examples"),
}
_SECTIONS = [
    Section(title, key, SectionType.MULTIPLE if is_list else SectionType.SINGULAR)
    for key, titles in _SORTS.items()
    for is_list in [key in ("args", "errors", "warned")]
    for title in titles
]
# A doc of format 1 may have any other title as a line of its description.
_FIRST_TITLES = ("Args", "Arguments", "Returns", "Raises", "Note", "Notes", "Example", "Examples")
_TITLES = {f"{section.title}:": section.key for section in _SECTIONS}
_PARSER = GoogleParser(_SECTIONS)


def usual_descriptions(node: Node | None) -> dict[str, Text]:
    """Reads `args`."""
    if node is None:
        return {}
    if not isinstance(node, Pairs):
        hint = "write lines of the form `name: Description.`"
        raise Problem("`args` must be a mapping", hint, node.location)
    return {key: text_of(value, f"`{key}`") for key, (_, value) in node.pairs.items()}


def markup_of(root: Pairs) -> str:
    node = root.get("markup")
    word = text_of(node, "`markup`").value.strip() if node else MARKUPS[0]
    if node and word not in MARKUPS:
        raise Problem(f"unknown markup `{word}`", suggest(word, MARKUPS), node.location)
    return word


def in_markup(doc: Doc, root: Pairs) -> Doc:
    """The doc as one of the file whose settings are `root`."""
    markup, examples = markup_of(root), doc.examples
    if markup == "markdown":
        # To doctest, the end of a fence would be output.
        examples = tuple(re.sub(r"(?m)^ *```.*$", "", each).strip("\n") for each in examples)
    return replace(doc, markup=markup, examples=examples)


def parse_doc(
    text: Text, described: Sequence[Operator], usual: Mapping[str, Text], report: Report
) -> Doc:
    """The doc that the overloads in `described` share. `usual` is the file's `args`."""
    doc, items = _parse(_source(text), text)
    names = spellings(a.name for operator in described for a in operator.schema.arguments)
    if any("out" in operator.variants for operator in described):
        names.setdefault("out", "out")
    found = _descriptions(items, text, names, "parameter", usual, report)
    _check_described(found, described, text, report)
    return replace(doc, parameters=found)


def parse_attributes(
    text: Text, names: Sequence[str], usual: Mapping[str, Text], report: Report
) -> Doc:
    """The doc of a declared type, in which `Attributes:` describes its members or fields."""
    doc, items = _parse(re.sub("^Attributes:$", "Args:", _source(text), flags=re.MULTILINE), text)
    found = _descriptions(items, text, spellings(names), "field or member", usual, report)
    return replace(doc, parameters=found)


def _source(text: Text) -> str:
    return "\n".join(line.rstrip() for line in textwrap.dedent(text.value).strip().split("\n"))


def _parse(source: str, text: Text) -> tuple[Doc, list[tuple[str, str]]]:
    """The doc without its parameters, and the items of `Args:`."""
    _check_folding(source, text)
    source = _in_googles_style(source, text)
    description, source = _split(source)
    _check_layout(source, text)
    try:
        # The leading line break keeps the parser from dedenting what follows the first line.
        parsed = _PARSER.parse("\n" + source)
    except ParseError as error:
        hint = "under `Args:` and `Raises:`, write indented lines of the form `name: Description.`"
        raise Problem(f"cannot read the doc: {error}", hint, text.at(0)) from None
    summary, _, body = description.strip().partition("\n\n")
    if not summary:
        hint = "start with a sentence that says what the operator does"
        raise Problem("the doc has no description", hint, text.at(0))
    sections: dict[str, list[tuple[str, str]]] = {key: [] for key in _TITLES.values()}
    for item in parsed.meta:
        sections[item.args[0]].append((item.args[-1].strip(), item.description or ""))
    examples = _blocks(source, "sample")
    for example in examples:
        _check_example(example, text)
    doc = Doc(
        summary=" ".join(summary.split()),
        body=body.strip("\n"),
        returns="\n\n".join(words for _, words in sections["result"]),
        raises=tuple(sections["errors"]),
        notes=tuple(words for _, words in sections["note"]),
        examples=examples,
        warns=tuple(sections["warned"]),
        warnings=tuple(words for _, words in sections["caution"]),
        see_also="\n".join(_blocks(source, "related")),
        references="\n".join(_blocks(source, "cited")),
    )
    return doc, sections["args"]


def _in_googles_style(source: str, text: Text) -> str:
    titles = numpy_style.titles_in(source)
    known = [*(title.removesuffix(":") for title in _TITLES), "Attributes"]
    # Without a known title, or beside a section in Google's style, underlined words are just text.
    if not set(titles) & set(known) or re.search(_any_title(_FIRST_TITLES), source):
        return source
    for title in (each for each in titles if each not in known):
        raise Problem(f"unknown section `{title}`", suggest(title, known), _find(text, title))
    return numpy_style.in_googles_style(source)


def _any_title(titles: Sequence[str]) -> re.Pattern[str]:
    return re.compile(rf"^(?:{'|'.join(titles)}):$", re.MULTILINE)


def _split(source: str) -> tuple[str, str]:
    """The description and the sections. A newer title starts those only if they follow unbroken."""
    first = _any_title(_FIRST_TITLES).search(source)
    start = first.start() if first else len(source)
    lines = source[:start].splitlines(keepends=True)
    for count in range(len(lines) - 1, 0, -1):
        if lines[count][:1].strip():
            is_filled = lines[count + 1 :] and lines[count + 1].startswith(" ")
            if lines[count].rstrip() not in _TITLES or not is_filled:
                break
            start = sum(map(len, lines[:count]))
    return source[:start], source[start:]


def _blocks(source: str, sort: str) -> tuple[str, ...]:
    """The sections of a sort, cut from the source because their indentation matters."""
    pattern = rf"^(?:{'|'.join(_SORTS[sort])}):\n((?:[ \t].*\n|\n)*)"
    blocks = re.findall(pattern, source + "\n", flags=re.MULTILINE)
    return tuple(textwrap.dedent(block).strip("\n") for block in blocks)


def _check_example(example: str, text: Text) -> None:
    try:
        doctest.DocTestParser().parse(example, "the example")
    except ValueError as error:
        hint = "start each statement with `>>> `, and align its output with it"
        raise Problem(f"cannot read the example: {error}", hint, _find(text, "Example")) from None


def _check_folding(source: str, text: Text) -> None:
    if text.style != "|" and re.search(
        r"\S +(Args|Returns|Examples?): |(Parameters|Returns) -{3,} ", source
    ):
        hint = "write `doc: |`, which keeps line breaks"
        raise Problem("YAML has folded the doc's lines into one", hint, text.location)


def _check_layout(source: str, text: Text) -> None:
    """Refuse the layouts from which the docstring parser would drop text."""
    seen: set[str] = set()
    for line in source.split("\n"):
        if line in _TITLES:
            if line in seen:
                raise Problem(f"the section `{line}` is repeated", "merge them", _find(text, line))
            seen.add(line)
        elif seen and line[:1].strip():
            place = _find(text, line)
            if re.fullmatch(r"[\w ]+:", line):
                raise Problem(f"unknown section `{line}`", suggest(line, _TITLES), place)
            hint = "indent it, or move it above the sections"
            raise Problem("this text belongs to no section", hint, place)


def _descriptions(
    items: list[tuple[str, str]],
    text: Text,
    names: Mapping[str, str],
    what: str,
    usual: Mapping[str, Text],
    report: Report,
) -> dict[str, str]:
    found: dict[str, str] = {}
    complaints = 0
    for written, words in items:
        name = written.partition("(")[0].strip().lstrip("*")
        complaint = None
        if name not in names:
            complaint = f"the doc describes `{name}`, which is no {what}", suggest(name, names)
        elif names[name] in found:
            complaint = f"the doc describes `{name}` twice", "keep one description"
        if complaint:
            problem = Problem(*complaint, _find(text, written))
            # Each place takes a search through the doc.
            if (complaints := complaints + 1) > limits.PARAMETERS:
                raise problem
            report.error(problem)
        if name in names and words.strip():
            found[names[name]] = inspect.cleandoc(words)
    # Of two spellings of one parameter, the later in the file counts.
    given = sorted((usual[name].location[1:], name) for name in names if name in usual)
    return {names[name]: usual[name].value.strip() for _, name in given} | found


def _check_described(
    found: Mapping[str, str], described: Sequence[Operator], text: Text, report: Report
) -> None:
    has_twin = any(operator.rules for operator in described)
    for operator in described:
        # Outputs that fold into `out=` get a standard description.
        folded = operator.schema.outputs if has_twin else ()
        for argument in operator.schema.arguments:
            if argument.name in found or argument in folded:
                continue
            if argument.name != "self" or "function" in operator.variants:
                shown = "input" if argument.name == "self" else python_name(argument.name)
                message = f"`{operator.schema.full_name}` has no description of `{shown}`"
                hint = f"add `{shown}: ...` to the doc, under `Args:`"
                report.error(Problem(message, hint, text.location))


def _find(text: Text, start_of_line: str) -> Location:
    match = re.search(rf"^[ \t]*({re.escape(start_of_line)})(?!\w)", text.value, re.MULTILINE)
    return text.at(match.start(1)) if match else text.location
