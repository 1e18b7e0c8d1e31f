"""`markup: markdown`, and the link from a page to its declaration."""

from urllib.parse import urljoin

import pytest

from docs.sites import Site, sphinx, words

FILE = """library: lib
arrays: [numpy]
markup: markdown
constants:
  ONE: {type: int, value: 1, doc: The *first* number.}
ops:
  - func: f(int x) -> int
    doc: |
      Give **more** than `ONE`, as [the paper](https://example.com/a_) says.

      It is $x^2$, un*believ*ably, and <b>not HTML</b> or :ref:`reST`.

      ## Steps

      1. First
         - within
      2. Second

      | a | b |
      |---|---|
      | 1 | `2` |

      > Quoted.

      ```c++
      int x;
      ```

      $$
      y = 1
      $$

      Args:
          x: A *small* number.

      Example:
          ```pycon
          >>> 1 + 1
          2
          ```
"""
CONF = """
extensions = ["opsmith_gen.sphinxext", "sphinx.ext.doctest"]
opsmith_libraries = {"lib": ["../ops.yaml"]}
html_theme = "furo"
html_theme_options = {
    "source_repository": "https://github.com/o/r",
    "source_branch": "main",
    "source_directory": "docs/",
}
"""


def build(folder):
    done = sphinx("-W", "docs", "html", cwd=folder)
    assert done.returncode == 0, done.stderr
    return Site(folder / "html")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("markdown")
    (folder / "docs").mkdir()
    (folder / "ops.yaml").write_text(FILE)
    (folder / "docs/conf.py").write_text(CONF)
    (folder / "docs/index.rst").write_text("API\n===\n\n.. opsmith:: lib\n")
    return folder


def test_markdown_reaches_the_page(folder):
    site = build(folder)
    page = site.article("lib.f")
    for selector, text in [
        ("p > strong", "more"),
        ("a.internal", "ONE"),
        ("p > em", "believ"),
        ("dd em", "small"),
        (".rubric", "Steps"),
        ("ol ul li", "within"),
        ("td code", "2"),
        ("blockquote", "Quoted."),
        (".highlight-c\\+\\+ pre", "int x;"),
        (".doctest pre", ">>> 1 + 1 2"),
    ]:
        assert text in [words(each) for each in page.select(selector)]
    assert page.select_one("a.external")["href"] == "https://example.com/a%5F"
    assert "unbelievably, and <b>not HTML</b> or :ref:reST." in words(page)
    assert len(page.select(".math")) == 2
    assert words(site.page("index.html").select_one("td em")) == "first"


def test_edit_this_page_leads_to_the_declaration_also_after_it_moves(folder):
    def link(site):
        address = site.page(site.inventory["lib.f"]).select_one(".edit-this-page a")["href"]
        # As a browser resolves it.
        return urljoin("https://github.com", address.removeprefix("https://github.com"))

    assert link(build(folder)) == "https://github.com/o/r/edit/main/ops.yaml#L7"
    (folder / "ops.yaml").write_text("# One more line.\n" + FILE)
    assert link(build(folder)) == "https://github.com/o/r/edit/main/ops.yaml#L8"
    (folder / "ops.yaml").write_text(FILE)
