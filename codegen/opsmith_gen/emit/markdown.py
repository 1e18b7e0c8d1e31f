"""Turns Markdown into reST, so that the pages need no extension for it. HTML stays text."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from textwrap import indent
from urllib.parse import quote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

from . import markup
from .markup import Block, Linker

_STARS = {"em": "*", "strong": "**"}


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False)


def blocks(text: str, link: Linker = markup.no_links) -> list[Block]:
    return markup.as_rst(_body(SyntaxTreeNode(_parser().parse(text)), link))


def _body(parent: SyntaxTreeNode, link: Linker) -> str:
    return "\n\n".join(filter(None, (_block(node, link) for node in parent.children)))


def _block(node: SyntaxTreeNode, link: Linker) -> str:
    match node.type:
        case "paragraph" | "th" | "td":
            return _inline(node.children[0], link)
        case "heading":
            title = _inline(node.children[0], link)
            return title and f".. rubric:: {title}"
        case "fence" | "code_block":
            language = node.info.strip().partition(" ")[0]
            is_known = language.replace("+", "").isalnum()
            return _directive(f"code-block:: {language if is_known else 'text'}", node.content)
        case "math_block":
            return _directive("math::", node.content.strip())
        case "blockquote":
            return _directive("pull-quote::", _body(node, link))
        case "bullet_list" | "ordered_list":
            mark = "-  " if node.type == "bullet_list" else "#. "
            return "\n\n".join(_item(mark, _body(item, link)) for item in node.children)
        case "table":
            rows = (row.children for part in node.children for row in part.children)
            cells = ("\n".join(_item("- ", _block(cell, link)) for cell in row) for row in rows)
            items = "\n".join(_item("* ", row) for row in cells)
            return _directive("list-table::\n   :header-rows: 1", items)
    return ""  # A rule, which reST allows only between sections.


def _directive(head: str, content: str) -> str:
    return f".. {head}\n\n{indent(content.rstrip(), '   ')}" if content.strip() else ""


def _item(mark: str, content: str) -> str:
    return (mark + indent(content, " " * len(mark)).lstrip()).rstrip()


def _inline(parent: SyntaxTreeNode, link: Linker) -> str:
    # An escaped space shows nothing, and lets markup touch its neighbours.
    return "\\ ".join(_spans(parent.children, link)).strip()


def _spans(nodes: Iterable[SyntaxTreeNode], link: Linker) -> Iterator[str]:
    """reST nests no inline markup, so the outermost counts."""
    for node in nodes:
        words = markup.plain(_words(node))
        if node.type in _STARS and words:
            yield f"{_STARS[node.type]}{words}{_STARS[node.type]}"
        elif node.type in ("link", "image"):
            address = quote(str(node.attrs.get("href") or node.attrs.get("src", "")), "/:?#@&=%+,;")
            label = words.replace("<", "\\<") or address
            # reST would take an address that ends in an underscore for the name of a target.
            yield f"`{label} <{re.sub('_$', '%5F', address)}>`__" if address else words
        elif node.type == "code_inline" and words:
            yield markup.reference(node.content.strip(), link)
        elif node.type == "math_inline" and "`" not in node.content:
            yield markup.formula(node.content)
        elif text := _words(node):
            yield " " * text[0].isspace() + words + " " * (text[-1].isspace() and bool(words))


def _words(node: SyntaxTreeNode) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return " "
    return "".join(map(_words, node.children)) if node.children or not node.token else node.content
