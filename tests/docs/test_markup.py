"""Text goes through the markup and Docutils, which must give it back."""

import pytest
from docutils import nodes
from docutils.core import publish_doctree
from hypothesis import example, given, settings
from hypothesis import strategies as st

from opsmith_gen.emit import markup
from opsmith_gen.emit.render import render

_SETTINGS = {"halt_level": 2, "report_level": 5, "smart_quotes": False, "doctitle_xform": False}
_PIECES = [
    *"\\*_|:.-+=#>[]<(){}@\"'~^/&% \n\t\x00\x0b\x85\u2028•é漢",
    *["a", "A", "i", "1", "..", "::", "__", "\n\n", "http://x.y", "a@b.c", "[1]_", ":ref:", "----"],
]


def texts(*more: str) -> st.SearchStrategy[str]:
    return st.lists(st.sampled_from([*_PIECES, *more]), max_size=12).map("".join)


def parse(blocks: list[markup.Block]) -> nodes.document:
    text = render("docs/overview.rst.j2", name="", text=blocks, tables=[], toctree=[], folder="")
    source = text.rpartition(".. toctree::")[0]
    return publish_doctree(source, settings_overrides=_SETTINGS)


def shown(text: str) -> list[tuple[str, str]]:
    leaves = (nodes.math, nodes.math_block, nodes.literal, nodes.literal_block, nodes.list_item)
    found = parse(markup.blocks(text)).findall(lambda node: isinstance(node, leaves))
    return [(node.tagname, node.astext()) for node in found]


@settings(max_examples=200, deadline=None, derandomize=True)
@given(texts())
@example("word " * 5000)
@example("\\\\")
def test_text_without_backticks_or_dollars_stays_text(text: str) -> None:
    expected = text.replace("\x00", " ").split()
    document = parse([markup.Block("paragraph", markup.inline(text))])
    assert document.astext().split() == expected
    for link in list(document.findall(lambda node: node.tagname == "reference")):
        assert link["refuri"] == link.astext()
        assert link["refuri"].startswith("http://")
        link.parent.remove(link)
    assert {node.tagname for node in document.findall()} <= {"document", "paragraph", "#text"}


@settings(max_examples=300, deadline=None, derandomize=True)
@given(texts("`", "``", "```", "$", "$$", "`a`", "$a$", "\n- ", "\n1. ", "\n  ", ">>> "))
def test_no_text_makes_other_markup_than_the_documented(text: str) -> None:
    allowed = {"document", "paragraph", "#text", "literal", "literal_block", "doctest_block"}
    allowed |= {"math", "math_block", "bullet_list", "enumerated_list", "list_item", "reference"}
    for blocks in (markup.blocks(text), markup.example(text)):
        assert {node.tagname for node in parse(blocks).findall()} <= allowed


@pytest.mark.parametrize(
    "text", ["$5 or $6", "$5-$6", "US$5 and US$6", "$HOME/$USER", "$ x $", r"\$x\$", "a ` b", "$$"]
)
def test_prices_and_stray_signs_stay_text(text: str) -> None:
    assert shown(text) == []
    assert parse(markup.blocks(text)).astext() == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"the $n$th of $\alpha_i^*$.", [("math", "n"), ("math", r"\alpha_i^*")]),
        ("so $$a +\nb$$ holds", [("math_block", "a +\nb")]),
        ("$5, or $x$", [("math", "x")]),
        (r"x`a\`s and `$y$`", [("literal", "a\\"), ("literal", "$y$")]),
        ("``a`b``", [("literal", "a`b")]),
        ("Cases:\n- a\n  b\n* c", [("list_item", "a b"), ("list_item", "c")]),
        ("1. a\n2. b", [("list_item", "a"), ("list_item", "b")]),
        ("1. a\n\n2. b", [("list_item", "a"), ("list_item", "b")]),
        ("the value a\n- b is kept", []),
        ("1984. A year.", []),
        ("Code:\n\n    if *a:\n        b", [("literal_block", "if *a:\n    b")]),
        ("```python\n$a$\n\nb\n```", [("literal_block", "$a$\n\nb")]),
    ],
)
def test_code_maths_and_lists_are_markup(text: str, expected: list[tuple[str, str]]) -> None:
    assert shown(text) == expected


def test_an_example_keeps_its_statements_apart_from_its_prose() -> None:
    document = parse(markup.example("First *this*:\n  >>> if x:\n  ...     y\n  1\n\nDone."))
    assert [(node.tagname, node.astext()) for node in document] == [
        ("paragraph", "First *this*:"),
        ("doctest_block", ">>> if x:\n...     y\n1"),
        ("paragraph", "Done."),
    ]
