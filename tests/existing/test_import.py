"""`opsmith import` drafts declarations that pass `check`, and give stubs and pages."""

import re
import shutil

import pytest
import yaml

from support import opsmith

REGISTERS = """
import torch
library = torch.library.Library("mine", "DEF")
library.define("clip(Tensor x, float limit=1.) -> Tensor")
library.define("clip_.each(Tensor(a!) self, Tensor limits) -> Tensor(a!)")
library.define("wait(Stream stream) -> ()")
library.impl("clip", lambda x, limit: x, "CPU")
"""


def drafted(tmp_path, *arguments):
    """The text, and the entries by their schemas. Each mark must be named by `check`."""
    file = tmp_path / "ops.yaml"
    done = opsmith("import", *arguments, "-o", file)
    assert done.exit_code == 0, done.output
    text, checked = file.read_text(), opsmith("check", file)
    marked = [n for n, line in enumerate(text.split("\n"), 1) if "TODO" in line and line[0] != "#"]
    assert checked.exit_code == 0
    assert sorted(map(int, re.findall(r":(\d+):\d+: warning: TODO", checked.stderr))) == marked
    assert opsmith("generate", file, "-o", tmp_path / "out").exit_code == 0
    return text, {entry["func"]: entry for entry in yaml.safe_load(text)["ops"]}


def test_docstrings_give_functions_overloads_defaults_classes_and_docs(module, built, tmp_path):
    shutil.copy(*built.glob(f"{module}.*.so"), tmp_path)
    text, entries = drafted(tmp_path, module, "--path", tmp_path)
    assert {
        "size(int n=2) -> int",
        'choose(Side side="left") -> Side',
        "choose.v2(str word) -> str",
        "may_be_none() -> int?",
        "triple(str[] words) -> str",
        "name(Tree self) -> str",
        "name.set(Tree(a!) self, str value) -> ()",
        "leaves(Tree(a!) self) -> Leaf[]",
        "Tree::usual() -> Tree",
    } <= entries.keys(), text
    assert (
        entries["__init__(str name) -> Tree"]["doc"]
        == "Plant it.\n\nArgs:\n    name: What to call it.\n"
    )
    assert entries["rows(Tensor x) -> int"]["dtypes"] == {"x": ["float64"]}
    assert yaml.safe_load(text)["enums"]["Side"]["values"] == ["left", "right"]
    assert f"#   {module}.table: no type stands for `dict`" in text
    assert "def leaves(" in (tmp_path / "out" / module / "_ops.pyi").read_text()
    assert (
        "What to call it." in (tmp_path / f"out/docs/{module}/{module}.Tree-class.rst").read_text()
    )


def test_stubs_are_read_where_there_are_some(module, folder, tmp_path):
    text, entries = drafted(tmp_path, module, "--path", folder, "--name", "mylib")
    assert entries["not_array_like(Tensor x) -> int"]["shapes"] == {"x": ["x_0", 3]}
    assert "too_wide(str? word) -> str" in entries
    assert f"{module}.unresolved: `std::vector<int>` is no Python type" in text
    assert (tmp_path / "out/mylib").is_dir()


def test_what_check_refuses_is_left_out_with_its_reason(tmp_path):
    (tmp_path / "odd.py").write_text("")
    (tmp_path / "odd.pyi").write_text(
        "import numpy.typing\n"
        "class Base:\n    def __len__(self) -> str: ...\n    def f(self, no: bool) -> None: ...\n"
        "class Heir(Base):\n    class Inner: ...\n"
        "def pair() -> tuple[numpy.typing.NDArray[numpy.int32], float]: ...\nMOST: int = 3\n"
    )
    text, entries = drafted(tmp_path, "odd", "--path", tmp_path)
    assert entries["pair() -> (Tensor, float)"]["result"] == {"shape": "TODO", "dtype": "int32"}
    assert "f(Heir(a!) self, bool no) -> ()" in entries
    assert re.search(r"#   odd.Base.__len__: .*int", text)
    assert "odd.Heir.Inner: it is called `HeirInner`" in text
    assert yaml.safe_load(text)["constants"]["MOST"]["value"] == 3


def test_torchs_schemas_are_taken_as_they_are(tmp_path):
    (tmp_path / "registers.py").write_text(REGISTERS)
    text, entries = drafted(tmp_path, "registers", "--torch", "mine", "--path", tmp_path)
    clip, in_place = entries.values()
    assert clip == {
        "func": "clip(Tensor x, float limit=1.) -> Tensor",
        "result": "TODO",
        "dispatch": {"CPU": "clip_cpu"},
        "doc": "TODO",
    }
    assert "result" not in in_place
    assert "#   mine::wait: unknown type `Stream`" in text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Name a MODULE"),
        (["no_such_module"], "cannot import"),
        (["json", "-o", __file__], "exists already"),
    ],
)
def test_a_draft_that_is_impossible_names_the_cause(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = opsmith("import", *arguments)
    assert (done.exit_code > 0, message in done.stderr, list(tmp_path.iterdir())) == (
        True,
        True,
        [],
    )
