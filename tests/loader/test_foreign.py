"""Foreign files whose root is a map, and entries that are repeated."""

import pytest

from support import opsmith

GROUPED = """\
backend: Toy
supported:
  - abs
  - add.out
  - func: scale(Tensor x, float by) -> Tensor
custom:
  - func: swap(Tensor x) -> Tensor
    since: 2
  - neg
  - {alias: swap}
symbolic:
  sizes:
    - func: scale(Tensor x, float by) -> Tensor
    - func: swap(Tensor x, int dim) -> Tensor
    - func: tile(Tensor x, SymInt[] times) -> Tensor
"""


def remarks(folder, text):
    (folder / "ops.yaml").write_text(text)
    result = opsmith("generate", folder / "ops.yaml", "-o", folder, "--name", "lib")
    assert result.exit_code == 0, result.stderr
    return result.stderr.replace(f"{folder}/", "").splitlines()


def test_the_lists_under_a_maps_own_keys_hold_the_entries(tmp_path):
    assert remarks(tmp_path, GROUPED) == [
        "ops.yaml:10:5: skipped: entry: the entry has no `func`",
        "ops.yaml:13:13: skipped: scale: it repeats the entry on line 5",
        "ops.yaml:14:13: skipped: swap: the entry on line 7 has that name, with another schema",
        "note: ops.yaml is a foreign file: 5 schemas without kernels or docs;"
        " 3 bare names without a schema; unused keys: backend, since, alias",
    ]
    stub = (tmp_path / "lib/_ops.pyi").read_text()
    assert [line.partition(":")[0] for line in stub.splitlines() if line.startswith("def ")] == [
        "def scale(x",
        "def swap(x",
        "def tile(x",
    ]
    assert "def swap(x: Tensor) -> Tensor" in stub


def test_a_list_at_the_root_may_have_repeats_and_bare_names_too(tmp_path):
    assert remarks(tmp_path, "- abs\n- func: f() -> int\n- func: f() -> int\n- g() -> int\n") == [
        "ops.yaml:3:9: skipped: f: it repeats the entry on line 2",
        "ops.yaml:4:3: skipped: entry: an entry must be a mapping",
        "note: ops.yaml is a foreign file: 2 schemas without kernels or docs;"
        " 1 bare name without a schema",
    ]


def test_a_misspelt_ops_gets_advice(tmp_path):
    (note,) = remarks(tmp_path, "operators: [{func: f() -> int, doc: Count.}]")
    assert note.endswith("to make it a library file, put the list under `ops:`")


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("library: lib\noperators: [{func: f() -> int}]", "unknown key `operators`"),
        ("supported: [abs]\nother: [{name: f}]", "declares no operator schemas"),
    ],
)
def test_other_maps_are_errors(tmp_path, text, error):
    (tmp_path / "ops.yaml").write_text(text)
    result = opsmith("check", tmp_path / "ops.yaml")
    assert (result.exit_code, error in result.stderr) == (1, True)
