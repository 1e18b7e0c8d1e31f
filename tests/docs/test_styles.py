"""Docs as other projects write them, in a site of MyST with pydata-sphinx-theme."""

import json
import zlib

import pytest

from docs.sites import Site, sphinx, words
from opsmith_gen.diagnostics import Report
from opsmith_gen.generate import analyse, emit

NUMPYS = """Fit a line, as `numpy.polyfit` does.

See https://example.com/a_(b), and `ops.yaml`.

Parameters
----------
x, y : array_like, shape (n,)
    The points.

Other Parameters
----------------
tol : float, optional
    How close.

Returns
-------
slope : float
    How steep
    it is.
offset : float
    Where it starts.

Raises
------
ValueError
    If there is no point.

Warns
-----
RuntimeWarning
    If there is one.

Warnings
--------
It is slow.

See Also
--------
other : Something else.
np.polyfit, nothing

Notes
-----
A note.

References
----------
.. [1] One book,
   of two lines.
.. [2] Another.

Examples
--------
>>> 1 + 1
2
"""
GOOGLES = """Fit a line, as `numpy.polyfit` does.

See https://example.com/a_(b), and `ops.yaml`.

Warning:
    It is slow.

Args:
    x (ndarray): The points.
    y (ndarray): The points.
    tol (float, optional): How close.

Returns:
    slope: How steep
        it is.
    offset: Where it starts.

Raises:
    ValueError: If there is no point.

Warns:
    RuntimeWarning: If there is one.

See Also:
    other : Something else.
    np.polyfit, nothing

Note:
    A note.

References:
    .. [1] One book,
       of two lines.
    .. [2] Another.

Example:
    >>> 1 + 1
    2
"""
RST = """Do *more* [1]_.

.. math:: x^2

References
----------
.. [1] A book.
"""
FIT = "fit(Tensor x, Tensor y, float tol=0) -> (float slope, float offset)"


def declare(path, *entries, **settings):
    path.write_text(json.dumps({"library": "lib", "arrays": "numpy", "ops": entries, **settings}))
    return path


def doc_of(folder, text):
    path = declare(
        folder / "ops.yaml", {"func": FIT, "doc": text}, args=dict.fromkeys(["x", "y", "tol"], ".")
    )
    api = analyse([path], None, report := Report())
    assert not report.diagnostics
    return api.operators[0].doc


def test_the_two_styles_give_one_doc(tmp_path):
    assert doc_of(tmp_path, NUMPYS) == doc_of(tmp_path, GOOGLES)


@pytest.mark.parametrize(
    "body", ["Warning:\n    Care.\n\nMore text.", "References:", "Title\n-----\nText."]
)
def test_what_only_looks_like_a_section_stays_in_the_description(tmp_path, body):
    assert doc_of(tmp_path, f"Fit.\n\n{body}\n\nArgs:\n    x: X.").body == body


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("styles")
    history = {"added": "1.10", "changed": {"2.0": "It takes `tol`."}}
    declare(folder / "ops.yaml", {"func": FIT, "doc": NUMPYS, **history})
    declare(folder / "more.yaml", {"func": "other() -> int", "doc": RST}, markup="rst")
    header = b"# Sphinx inventory version 2\n# Project: n\n# Version: 1\n# zlib\n"
    entry = b"numpy.polyfit py:function 1 polyfit.html -\n"
    (folder / "numpy.inv").write_bytes(header + zlib.compress(entry))
    (folder / "index.md").write_text("# Mine\n\n```{opsmith} lib\n```\n")
    (folder / "conf.py").write_text(
        "extensions = ['opsmith_gen.sphinxext', 'myst_parser', 'sphinx.ext.intersphinx']\n"
        "opsmith_libraries = {'lib': ['ops.yaml', 'more.yaml']}\n"
        "intersphinx_mapping = {'numpy': ('https://example.com/numpy', 'numpy.inv')}\n"
        "html_theme = 'pydata_sphinx_theme'\n"
    )
    done = sphinx("-W", ".", "html", cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder


def page_of(folder, name):
    return Site(folder / "html").page(name).select_one("article")


def test_the_directive_works_in_myst(folder):
    page = page_of(folder, "index.html")
    assert [words(each).rstrip("# ") for each in page.select("h2")] == ["Ops", "More", "Types"]
    links = [link["href"] for link in page.select("table.opsmith-summary td:first-child a")]
    assert links[:2] == [
        "generated/lib/lib.fit.html#lib.fit",
        "generated/lib/lib.other.html#lib.other",
    ]


def test_every_section_reaches_the_page_with_its_links(folder):
    page = page_of(folder, "generated/lib/lib.fit.html")
    for selector, text in [
        (".field-list li", "slope: How steep it is."),
        (".field-list li", "RuntimeWarning: If there is one."),
        (".versionadded", "Added in version 1.10."),
        (".versionchanged", "Changed in version 2.0: It takes tol."),
        (".warning p", "It is slow."),
        (".seealso li", "other: Something else."),
        ("p", "[1] One book, of two lines."),
    ]:
        assert text in [words(each) for each in page.select(selector)]
    polyfit = "https://example.com/numpy/polyfit.html"
    links = [link["href"] for link in page.select("a.external")]
    assert links == [polyfit, "https://example.com/a_(b)", polyfit]
    assert page.select(".seealso a.internal")
    assert "array_like" not in words(page)


def test_a_file_may_opt_in_to_rest(folder):
    page = page_of(folder, "generated/lib/lib.other.html")
    assert [len(page.select(each)) for each in ("p > em", "div.math", "aside.footnote")] == [1] * 3


def test_the_stub_has_the_sections_and_the_versions(folder):
    api = analyse([folder / "ops.yaml"], None, Report())
    stub = emit("stubs", api)["_ops.pyi"]
    for text in (
        "Added in version 1.10.",
        "Changed in version 2.0",
        "Warns:",
        "See Also:",
        "One book",
    ):
        assert text in stub
