"""`verify --module` finds the faults that are planted in planted.pyi.txt, and nothing else."""

import json
import shutil

import pytest

from support import edit, opsmith

PLANTED = {
    ("accepted-but-type-error", "too_wide"): "annotate `word` as `str`",
    ("accepted-but-type-error", "Tree.wrong_setter"): "annotate `value` as `str`",
    ("accepted-but-type-error", "never_right"): "no values of these types were taken",
    ("accepted-but-type-error", "no_keyword"): "correct the names, or put `/`",
    ("accepted-but-type-error", "no_default"): "remove a default",
    ("accepted-but-type-error", "not_array_like"): "annotate `x` as `NDArray[np.float64]`",
    ("rejected-but-runs", "too_narrow"): "annotate `x` as `SupportsFloat`",
    ("wrong-result-type", "may_be_none"): "annotate the result as `int | None`",
    ("wrong-result-type", "Leaf.wrong_result"): "annotate the result as `str`",
    ("crash", "crash"): "",
    ("hang", "hang"): "",
    ("name", "not_in_stub"): "",
    ("name", "not_in_binding"): "",
    ("unresolved", "unresolved"): "",
    ("any", "vague"): "name the type",
}


def verify(module, folder, *options):
    report = folder / "report.json"
    done = opsmith("verify", "--module", module, "--path", folder, "--json", report, *options)
    assert done.exit_code in (0, 1), done.output
    return done, json.loads(report.read_text())


@pytest.fixture(scope="session")
def whole(module, folder):
    (folder / "samples.yaml").write_text(f"{module}.password.word: \"'open sesame'\"")
    options = [
        "--samples",
        folder / "samples.yaml",
        "--timeout=2",
        "--checker=mypy",
        "--checker=ty",
    ]
    return verify(module, folder, *options)


def test_the_planted_faults_are_found_with_their_remedies_and_nothing_else(module, whole):
    done, report = whole
    findings = [each for each in report["findings"] if each["fault"] != "stub"]
    found = {(f["fault"], f["subject"].partition(".")[2]): f["suggestion"] for f in findings}
    assert (done.exit_code, len(findings), found.keys()) == (1, len(PLANTED), PLANTED.keys()), (
        done.stdout
    )
    assert {key: found[key][: len(start)] for key, start in PLANTED.items()} == PLANTED
    stubs = [each["detail"] for each in report["findings"] if each["fault"] == "stub"]
    assert stubs[0].startswith("mypy reads no stub beside a lone module")
    assert stubs[1:] == [f"line 63 of {module}.pyi is not Python: invalid syntax"]


def test_one_cause_is_one_finding_and_comes_first(module, whole):
    done, report = whole
    first = report["findings"][0]
    assert (first["call"], first["others"]) == (
        f"{module}.too_wide(None)",
        [f"{module}.too_wide_too"],
    )
    assert f"also in {module}.too_wide_too" in done.stdout


def test_what_no_stub_can_say_is_no_fault(whole):
    assert [each["cause"] for each in whole[1]["limits"]] == ["range"]


def test_it_says_what_it_could_not_reach_and_samples_and_examples_help(module, whole):
    assert {name.partition(".")[2]: why for name, why in whole[1]["reasons"].items()} == {
        "Secret.unreached": f"no value of `{module}.Secret` could be made",
        "greedy": "it raised MemoryError",
        "hang": "it crashed or hung",
        "never_right": "it raised TypeError",
    }


def test_files_are_written_only_to_a_folder_that_is_removed(module, folder, tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    _, report = verify(module, folder, "--include=*.write", "--checker=ty")
    assert (report["functions"], report["unreached"]) == (1, [])
    assert list(tmp_path.rglob("*")) == [tmp_path / "here"]


def test_with_a_baseline_only_new_faults_fail(module, folder, tmp_path):
    stubs = tmp_path / "stubs"
    stubs.mkdir()
    shutil.copy(folder / f"{module}.pyi", stubs)
    edit(stubs / f"{module}.pyi", "not_python(: int)", "not_python()")
    options = ["--stubs", stubs, "--include=*.too_*", "--checker=ty"]
    _, report = verify(module, folder, *options, "--exclude=*_too")
    assert sorted(each["fault"][:8] for each in report["findings"]) == ["accepted", "rejected"]
    options += ["--baseline", shutil.copy(folder / "report.json", tmp_path)]

    done, _ = verify(module, folder, *options, "--exclude=*_too")
    assert done.exit_code == 0
    assert done.stdout.endswith("no new faults, and 2 in the baseline\n")
    done, report = verify(module, folder, *options)
    new = [each["subject"] for each in report["findings"] if not each["is_known"]]
    assert (done.exit_code, new) == (1, [f"{module}.too_wide_too"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--module", "no_such_module"], "cannot import `no_such_module`: ModuleNotFoundError"),
        (["--module", "a; b"], "`a; b` cannot name a module"),
        (["--module", "json", "--gradients"], "--module takes no"),
        (["--include", "*"], "need --module"),
        (["--module", "json", "--baseline", __file__], "is no report of `opsmith verify`"),
        (["--module", "json", "--stubs", "."], "there is no stub of `json`"),
    ],
)
def test_a_run_that_is_impossible_names_the_cause(options, message):
    done = opsmith("verify", *options)
    assert (done.exit_code, message in done.stderr) == (2, True), done.stderr


def test_a_package_without_its_marker_is_reported_and_its_names_are_the_shortest(tmp_path):
    package = tmp_path / "pack"
    package.mkdir()
    (package / "__init__.py").write_text("from ._core import *\n")
    (package / "_core.py").write_text("def f(): return 1\n")
    (package / "_core.pyi").write_bytes(b"\xef\xbb\xbfdef f() -> str: ...\r\n")
    _, report = verify("pack", tmp_path, "--checker=ty")
    assert [(each["fault"], each["subject"]) for each in report["findings"]] == [
        ("stub", "pack"),
        ("wrong-result-type", "pack.f"),
    ]
    (package / "py.typed").touch()
    assert len(verify("pack", tmp_path, "--checker=ty")[1]["findings"]) == 1


def test_an_attribute_may_be_set_on_the_instance_if_that_has_a_dict(tmp_path):
    (tmp_path / "errors").mkdir()
    (tmp_path / "errors/py.typed").touch()
    classes = "class Open(Exception):\n    {0}\nclass Closed:\n    {1}\n"
    (tmp_path / "errors/__init__.py").write_text(classes.format("pass", "__slots__ = ()"))
    (tmp_path / "errors/__init__.pyi").write_text(classes.format("code: int", "code: int"))
    _, report = verify("errors", tmp_path, "--checker=ty")
    assert [f["subject"] for f in report["findings"] if f["fault"] == "name"] == [
        "errors.Closed.code"
    ]
