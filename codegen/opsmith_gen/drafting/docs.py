"""A docstring of any common style as a `doc`."""

import re
from collections.abc import Mapping
from textwrap import indent

from docstring_parser import ParseError, parse

from ..loader.marks import MARK
from ..text import printable

# Doxygen's commands, as the fields of Sphinx.
_DOXYGEN = re.compile(r"^ *[@\\](?:param(?:\[.*?\])?\s+(\w+)|returns?)\b:?", re.MULTILINE)
_EXAMPLE = re.compile(r"^ *>>>.*(?:\n *\S.*)*", re.MULTILINE)


def doc_of(text: str, names: Mapping[str, str]) -> tuple[str, set[str]]:
    """The doc, and which parameters it describes. `names` has the draft's name of each."""
    text = "\n".join(printable(line).rstrip() for line in text.expandtabs().split("\n"))
    text = _DOXYGEN.sub(lambda match: f":param {match[1]}:" if match[1] else ":returns:", text)
    try:
        parsed = parse(text)
    except ParseError:
        return _paragraphs(text) or MARK, set()
    described = {
        names[each.arg_name]: " ".join(each.description.split())
        for each in parsed.params
        if each.arg_name in names and each.description and each.description.strip()
    }
    raises = {each.type_name: each.description for each in parsed.raises if each.type_name}
    sections = {
        "Args": "\n".join(f"{name}: {words}" for name, words in described.items()),
        "Returns": "\n".join(
            " ".join((each.description or "").split()) for each in parsed.many_returns
        ).strip(),
        "Raises": "\n".join(
            f"{name}: {' '.join((words or MARK).split())}" for name, words in raises.items()
        ),
    }
    parts = [_paragraphs(parsed.description or "") or MARK]
    parts += [f"{title}:\n{indent(body, '    ')}" for title, body in sections.items() if body]
    # An example of the old module may not hold for the new one, so none is run until it is moved.
    examples = [each for each in _EXAMPLE.findall(text) if each.strip() not in parts[0]]
    parts[1:1] = [indent(each.strip("\n"), "    ") for each in examples]
    return "\n\n".join(parts) + "\n" * ("\n" in "\n".join(parts)), set(described)


def _paragraphs(text: str) -> str:
    """Without what the loader would take for the title of a section."""
    text = re.sub(r"^([\w ]+)\n[-=~]{3,}$", r"\1.", text.strip(), flags=re.MULTILINE)
    return re.sub(r"^([A-Z][a-z]+(?: [A-Za-z]+)?):$", r"\1.", text, flags=re.MULTILINE)
