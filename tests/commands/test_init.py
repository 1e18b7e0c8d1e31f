import json
from types import SimpleNamespace

import pytest

from opsmith_gen import scaffold
from support import opsmith


def test_a_new_project_needs_no_arguments_from_any_of_its_folders(tmp_path, monkeypatch):
    assert opsmith("init", tmp_path / "my-lib").exit_code == 0
    monkeypatch.chdir(tmp_path / "my-lib" / "kernels")

    assert opsmith("check").stdout == "1 declaration in 1 file: no errors\n"
    assert opsmith("generate").exit_code == 0
    assert (tmp_path / "my-lib/build/generated/my_lib/_ops.pyi").exists()
    schema = (tmp_path / "my-lib/ops.yaml").read_text().split("\n")[0].partition("$schema=")[2]
    assert "ops" in json.loads((tmp_path / "my-lib" / schema).read_text())["properties"]


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/README.md").write_text("Mine.")

    result = opsmith("init", tmp_path / "lib")
    assert (result.exit_code, "exists already" in result.stderr) == (1, True)
    assert [path.read_text() for path in (tmp_path / "lib").iterdir()] == ["Mine."]


@pytest.mark.parametrize(
    "name",
    ["1st", "numpy", "opsmith", "_lib", "import", "index", "a..b", "numpy.a", "a.opsmith", "a.int"],
)
def test_a_name_that_would_not_build_or_import_is_refused(tmp_path, name):
    result = opsmith("init", tmp_path / name)
    assert (result.exit_code, "cannot name" in result.stderr) == (1, True)
    assert list(tmp_path.iterdir()) == []


GIT = {"url": "https://example.com/o", "vcs_info": {"vcs": "git", "commit_id": "abc"}}


@pytest.mark.parametrize(
    ("version", "origin", "expected"),
    [
        ("1.2", None, "==1.2"),
        ("1.2", {"url": "file:///o", "dir_info": {"editable": True}}, " @ file:///o/codegen"),
        (
            "1.2",
            {"url": "file:///o.tar.gz", "archive_info": {}},
            " @ file:///o.tar.gz#subdirectory=codegen",
        ),
        ("1.2", GIT, " @ git+https://example.com/o@abc#subdirectory=codegen"),
        (
            "1.2",
            GIT | {"subdirectory": "vendored"},
            " @ git+https://example.com/o@abc#subdirectory=vendored/codegen",
        ),
        (
            "1.2",
            GIT | {"url": "file:///o"},
            " @ git+file://localhost/o@abc#subdirectory=codegen",
        ),
        ("1.2+generator", {"url": "file:///w/o.whl", "archive_info": {}}, " @ file:///w/o.whl"),
        ("1.2+generator", None, "==1.2+generator"),
        ("1.2+generator", {"url": "file:///o/codegen", "dir_info": {}}, " @ file:///o/codegen"),
        ("1.2+generator", {"url": "file:///o.tar.gz", "archive_info": {}}, " @ file:///o.tar.gz"),
        (
            "1.2+generator",
            GIT | {"subdirectory": "codegen"},
            " @ git+https://example.com/o@abc#subdirectory=codegen",
        ),
    ],
)
def test_the_build_requirement_is_the_generator_from_where_opsmith_came(
    monkeypatch, version, origin, expected
):
    installed = SimpleNamespace(version=version, read_text=lambda _: origin and json.dumps(origin))
    monkeypatch.setattr(scaffold, "distribution", lambda _: installed)
    assert scaffold.requirement() == f"opsmith{expected}"
