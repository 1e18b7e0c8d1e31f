"""Reads the little markup that a `doc` has, and quotes all the rest so that reST keeps it as text.

The result is a list of blocks, which `templates/docs/parts.rst.j2` lays out.
"""

import re
from collections.abc import Callable, Iterator
from textwrap import dedent, fill
from typing import Literal, NamedTuple, TypeAlias

# Gives the full name of the operator that a name in backticks stands for, if there is one.
Linker: TypeAlias = Callable[[str], str | None]


class Block(NamedTuple):
    """The lines of a paragraph or an item are quoted reST. Those of the rest are verbatim."""

    kind: Literal["paragraph", "bullet", "number", "math", "code", "doctest"]
    lines: list[str]


Reader: TypeAlias = Callable[[str, Linker], list[Block]]

# Docutils would end a line at some of these, and it marks its own escapes with NUL.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")

_ACTIVE = re.compile(
    r"""
      [\\*`|@"]
    | _(?![A-Za-z0-9])                   # the end of a reference, as in name_
    | :(?=\S) | (?<=:):                  # a role, a URL, or the start of a literal block
    | '(?=') | (?<=')'                   # quotes, dashes and dots that Sphinx would typeset
    | -(?=-) | \.(?=\s?\.)
    | ^[^\w\s] | ^_                      # the start of a list, a table, a directive or a rule
    """,
    re.MULTILINE | re.VERBOSE,
)
_ENUMERATOR = re.compile(r"^(\d+|[A-Za-z]|[IVXLCDMivxlcdm]+)(?=[.)](?:\s|$))", re.MULTILINE)
_BACKSLASHES = re.compile(r"^\\+$", re.MULTILINE)  # A line of them is a rule.

_CODE = r"(?<!`)(?P<ticks>`+)(?!`)(?P<code>(?:[^\n]|\n(?!\n))+?)(?<!`)(?P=ticks)(?!`)"
_DISPLAY = r"(?<![\\$])\$\$(?!\$)(?P<display>(?:[^$`\n]|\n(?!\n))+)\$\$"
# The dollars of maths hug it. Those of "$5 or $6", "$5-$6" and "$HOME/$USER" do not.
_MATH = (
    r"(?<![\\$])\$(?![\s$])(?P<math>(?:[^$`\\]|\\[^`])+)(?<!\s)"
    r"(?:(?<![-/:,=])\$(?![\d$])|\$(?![\w{($]))"
)
_FENCE = r"^ *(?P<fence>`{3,})[\w+-]*\n(?P<fenced>(?:.*\n)*?) *(?P=fence)$"
# Punctuation at its end belongs to the sentence, but for a bracket that it has opened itself.
_URL = r"\b(?P<url>https?://(?:[\w./:?#@!&+,;=%~-]|\([\w.%-]*\))*(?:[A-Za-z0-9/=]|\([\w.%-]*\)))"
_SPAN = re.compile(f"{_CODE}|{_DISPLAY}|{_MATH}|{_URL}")
# A line of `Returns` or `See Also` that starts with names, and perhaps a type.
_TERM = re.compile(r"(?P<names>[\w.]+(?:, *[\w.]+)*),?(?: \(.*?\))?(?: *:(?: +|$)|$)")
_SET_APART = re.compile(f"{_FENCE}|{_CODE}|{_DISPLAY}", re.MULTILINE)
_ITEM = re.compile(r" *(?:(?P<bullet>[-*+])|(?P<number>\d{1,3})[.)]) +(?=\S)")
_PROMPT = re.compile(r"( *)>>>(?: |$)")

# Docutils refuses a document that has a very long line.
_LINE_LENGTH = 1000


def no_links(name: str) -> None:
    return None


def plain(text: str) -> str:
    """One line of reST that shows the text as it is."""
    return _quote(" ".join(_CONTROL.sub(" ", text).split()))


def code(text: str) -> str:
    """One line of reST that shows the text as code."""
    text = re.sub(r"\s*\n\s*", " ", _printable(text)).strip()
    if "`" in text:
        return ":literal:`" + re.sub(r"[\\`]", r"\\\g<0>", text) + "`"
    return f"``{text}``"


def inline(text: str, link: Linker = no_links) -> list[str]:
    """The lines of one paragraph."""
    text = " ".join(_CONTROL.sub(" ", text).split())
    if len(text) > _LINE_LENGTH:
        text = fill(text, _LINE_LENGTH, break_long_words=False, break_on_hyphens=False)
    parts = []
    position = 0
    for match in _SPAN.finditer(text):
        if not match[0].strip("`$ \n"):
            continue
        before, after = text[position : match.start()], text[match.end() : match.end() + 1]
        # An escaped space shows nothing, and lets markup touch its neighbours.
        opening = "\\ " if before[-1:].strip() else ""
        closing = "\\ " if after.strip() and after not in ".,;:!?)" else ""
        parts += [_quote(before, mid_line=position > 0), opening, _span(match, link), closing]
        position = match.end()
    return "".join([*parts, _quote(text[position:], mid_line=position > 0)]).split("\n")


def blocks(text: str, link: Linker = no_links) -> list[Block]:
    """Prose: paragraphs, lists, displayed maths, and code that is fenced or indented."""
    text = _CONTROL.sub(" ", text).expandtabs()
    found: list[Block] = []
    position = 0
    for match in _SET_APART.finditer(text):
        if content := (match["fenced"] or match["display"] or "").rstrip():
            found += _paragraphs(text[position : match.start()], link, continued=position > 0)
            if match["fence"]:
                found.append(Block("code", dedent(content).strip("\n").split("\n")))
            else:
                found.append(Block("math", [line.strip() for line in content.strip().split("\n")]))
            position = match.end()
    return [*found, *_paragraphs(text[position:], link, continued=position > 0)]


def terms(text: str, link: Linker = no_links) -> list[Block]:
    """A list, if each line at the margin starts with names. Any other text is prose."""
    items = re.findall(r"^\S.*(?:\n(?: .*)?$)*", text, re.MULTILINE)
    matches = [match for item in items if (match := _TERM.match(item.partition("\n")[0]))]
    # A sentence of one word ends in a dot.
    if len(matches) < len(items) or any(match["names"].endswith(".") for match in matches):
        return blocks(text, link)
    found = []
    for item, match in zip(items, matches, strict=True):
        names = ", ".join(f"`{name.strip()}`" for name in match["names"].split(","))
        words = item[match.end() :].strip()
        found.append(Block("bullet", inline(f"{names}: {words}" if words else names, link)))
    return found


def citations(text: str, link: Linker = no_links) -> list[Block]:
    """A paragraph for each that starts a line with its label, as in `.. [1]` or `[1]`."""
    items = re.split(r"^(?:\.\. )?(?=\[\w+\] )", text, flags=re.MULTILINE)
    if len(items) == 1:
        return blocks(text, link)
    return [Block("paragraph", inline(item, link)) for item in items if item.strip()]


def as_rst(text: str, _: Linker = no_links) -> list[Block]:
    """For a library that writes reST itself."""
    return [Block("paragraph", _printable(text).split("\n"))] if text.strip() else []


def example(text: str, link: Linker = no_links) -> list[Block]:
    """An example section: what doctest would run, and the prose around it."""
    text = "\n".join(line.rstrip() for line in _printable(text).expandtabs().split("\n"))
    if not any(map(_PROMPT.match, text.split("\n"))):
        return [Block("code", text.split("\n"))] if text.strip() else []
    found: list[Block] = []
    prose: list[str] = []
    margin = None
    for line in text.split("\n"):
        if prompt := _PROMPT.match(line):
            if margin is None:
                found += [*blocks("\n".join(prose), link), Block("doctest", [])]
                prose = []
            margin = len(prompt[1])
        elif not line:
            margin = None
        if margin is None:
            prose.append(line)
        else:
            found[-1].lines.append(line[margin:])
    return [*found, *blocks("\n".join(prose), link)]


def _printable(text: str) -> str:
    """Code with its control characters spelt as Python spells them in a string."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def _quote(text: str, *, mid_line: bool = False) -> str:
    if mid_line:
        return _quote(f" {text}")[1:]
    quoted = _ENUMERATOR.sub(r"\1\\", _ACTIVE.sub(r"\\\g<0>", text))
    return _BACKSLASHES.sub(r"\\ \g<0>", quoted)


def _span(match: re.Match[str], link: Linker) -> str:
    if url := match["url"]:
        return f"`{url} <{url}>`__"
    if match["code"] is None:
        return formula(match["math"] or match["display"])
    return reference(match["code"].strip(), link)


def formula(latex: str) -> str:
    latex = " ".join(latex.split())
    # A backslash at the end would escape the closing backtick.
    return f":math:`{latex}{' {}' if latex.endswith(chr(92)) else ''}`"


def reference(name: str, link: Linker) -> str:
    """A link if the library has the name, and else code."""
    target = link(name.removesuffix("()"))
    return f":py:obj:`{name} <{target}>`" if target else code(name)


def _paragraphs(text: str, link: Linker, *, continued: bool) -> Iterator[Block]:
    """`continued` says that the text starts in the middle of a line."""
    in_list = False
    count = 0
    for paragraph in re.split(r"\n(?: *\n)+", text.lstrip(" ") if continued else text):
        lines = [line for line in paragraph.split("\n") if line.strip()]
        if not lines:
            continue
        is_indented = all(line.startswith("  ") for line in lines) and not _ITEM.match(lines[0])
        if _PROMPT.match(lines[0]):
            yield from example(paragraph, link)
        elif is_indented and not in_list:
            yield Block("code", dedent("\n".join(lines)).split("\n"))
        else:
            for kind, words in _items(lines, count):
                count = count + 1 if kind == "number" else 0
                in_list = kind != "paragraph"
                yield Block(kind, inline(" ".join(words), link))


def _items(lines: list[str], count: int) -> list[Block]:
    """One paragraph, split where list items start. `count` numbered ones precede it."""
    found: list[Block] = []
    for line in lines:
        item = _ITEM.match(line)
        # A dash that wrapping has moved to the start of a line begins no list.
        if found and found[-1].kind == "paragraph" and not found[-1].lines[-1].endswith((":", ".")):
            item = None
        # reST numbers the items itself, so other numbers than its own must stay text.
        if item and (item["bullet"] or int(item["number"]) == count + 1):
            count = 0 if item["bullet"] else count + 1
            found.append(Block("bullet" if item["bullet"] else "number", [line[item.end() :]]))
        elif found:
            found[-1].lines.append(line)
        else:
            found.append(Block("paragraph", [line]))
    return found
