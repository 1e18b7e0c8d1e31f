"""Changes to a library's classes, structs, enums and constants."""

import pytest

from opsmith_gen.diagnostics import Report
from opsmith_gen.diff import compare
from opsmith_gen.generate import analyse
from support import ROOT

TEXT = (ROOT / "examples/neighbours/ops.yaml").read_text()
STATE = TEXT[TEXT.index("  - func: __getstate__") :]


@pytest.fixture
def changes(tmp_path):
    def api_of(text):
        (tmp_path / "ops.yaml").write_text(text)
        api = analyse([tmp_path / "ops.yaml"], None, report := Report())
        assert not report.failed, report.diagnostics
        return api

    def changes(old, new):
        found = compare(api_of(old), api_of(new))
        return [
            (
                c.is_break,
                c.subject.removeprefix("neighbours."),
                c.phrase.words.format(*c.phrase.code),
            )
            for c in found
        ]

    return changes


@pytest.mark.parametrize(
    ("old", "new", "subject", "words"),
    [
        ("manhattan", "taxicab", "Metric", "the member manhattan is removed"),
        ("leaf_size", "leaves", "Options.leaf_size", "renamed to neighbours.Options.leaves"),
        ("leaf_size=16", "leaf_size=8", "Options", "the default of leaf_size is 8 instead of 16"),
        ("int leaf_size=16", "int leaf_size", "Options", "leaf_size is now required"),
        ("int leaf_size", "float leaf_size", "Options.leaf_size", "returns float instead of int"),
        ("value: 64", "value: 32", "MAX_DIMS", "its value is 32 instead of 64"),
        ("MAX_DIMS", "MOST", "MAX_DIMS", "constant removed"),
        ("KDTree: {", "KDTree: {python_module: trees, ", "KDTree", "class removed"),
        ("int k=1", "int k=2", "KDTree.query", "the default of k is 2 instead of 1"),
        ("size(KDTree self", "size(KDTree(a!) self", "KDTree.size", "now writes to self"),
        (STATE, "", "KDTree", "can no longer be pickled or copied"),
        (STATE, STATE.replace("Options", "int"), "KDTree", "no longer takes the state"),
    ],
    ids=lambda text: text[:24],
)
def test_a_break_is_found(changes, old, new, subject, words):
    edited = TEXT.replace(old, new)
    if new == "int leaf_size":
        edited = edited.replace("=Options()", "")
    found = changes(TEXT, edited)
    assert [c for c in found if c[:2] == (True, subject) and words in c[2]], found


def test_new_members_and_fields_are_additions(changes):
    edited = TEXT.replace("manhattan]", "manhattan, maximum]")
    edited = edited.replace("fields: [", "fields: [bool sort=True, ")
    found = changes(TEXT, edited.replace("  leaf_size:", "  sort: Whether.\n          leaf_size:"))
    assert not [change for change in found if change[0]]
    assert {(False, "Metric", "new member maximum"), (False, "Options.sort", "new")} <= set(found)
    assert changes(TEXT, TEXT) == []
