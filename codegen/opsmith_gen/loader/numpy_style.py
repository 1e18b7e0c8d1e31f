"""Rewrites a docstring in NumPy's style as one in Google's, without the types that it repeats."""

import re
from textwrap import dedent, indent

_HEADING = re.compile(r"^(\w[\w ]*)\n-{3,}$", re.MULTILINE)
_OF_PARAMETERS = ("Parameters", "Other Parameters", "Attributes")


def titles_in(source: str) -> list[str]:
    return _HEADING.findall(source)


def in_googles_style(source: str) -> str:
    description, *rest = _HEADING.split(source)
    sections: dict[str, str] = {}
    for title, body in zip(rest[::2], rest[1::2], strict=True):
        body = body.strip("\n")
        if title in _OF_PARAMETERS:
            pairs = [(n.strip(), text) for names, text in _items(body) for n in names.split(",")]
            title, body = "Args", _lines(pairs)
        elif title in ("Raises", "Warns"):
            body = _lines(_items(body))
        elif title == "Returns":
            items = _items(body)
            body = items[0][1] if len(items) == 1 else _lines(items)
        sections[title] = f"{sections.get(title, '')}\n{body}".strip("\n")
    blocks = (f"{title}:\n{indent(body, '    ')}" for title, body in sections.items() if body)
    return "\n\n".join([description.rstrip(), *blocks])


def _items(body: str) -> list[tuple[str, str]]:
    """What stands before the type on each line at the margin, and the text below that line."""
    found = re.findall(r"^(\S.*)((?:\n(?: .*)?$)*)", body, re.MULTILINE)
    return [(line.partition(":")[0].strip(), dedent(text).strip()) for line, text in found]


def _lines(items: list[tuple[str, str]]) -> str:
    return "\n".join(f"{name}: {indent(text, '    ').lstrip()}".rstrip() for name, text in items)
