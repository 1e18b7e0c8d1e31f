import numpy as np
import pytest
from numpy.lib import NumpyVersion

from opsmith_gen.verify import checkers
from support import FASTNORM, edit, opsmith


@pytest.fixture
def without_pyright(monkeypatch):
    monkeypatch.setattr(checkers, "find_spec", lambda name: name == "mypy")
    monkeypatch.setattr(checkers.shutil, "which", lambda name: None)


def refusal(*arguments):
    done = opsmith("verify", *arguments)
    assert (done.exit_code, done.stdout) == (2, "")
    return done.stderr


def test_a_library_without_kernels_passes_and_its_limits_are_listed(verify, hollow):
    verified = verify(*hollow, "--acceptance-only")
    report = verified.report
    assert (verified.status, report["findings"]) == (0, []), verified.text
    assert (report["results"], report["examples"], report["unreached"]) == (0, 0, [])
    limits = [each["call"] for each in report["limits"]]
    assert "x < np.float64(1)" in limits
    assert any("['cpu', hollow.device('cpu')]" in call for call in limits)
    subjects = {each["subject"] for each in report["limits"] if "''" not in each["call"]}
    of_ndarrays = {"hollow.Tensor.__sub__"} if NumpyVersion(np.__version__) >= "2.6.0" else set()
    assert subjects == {"hollow.Tensor.__lt__", "hollow.place", *of_ndarrays}
    assert f"Disagreements that no stub can mend ({len(limits)})" in verified.text


@pytest.mark.usefixtures("without_pyright")
def test_not_implemented_counts_as_accepted_and_mypy_alone_will_do(verify, hollow, tmp_path):
    edit(tmp_path / "hollow/_ops.pyi", "times: int | np.integer", "times: np.integer")
    verified = verify(*hollow, "--acceptance-only")
    assert (verified.status, verified.report["checkers"]) == (1, ["mypy"])
    assert verified.about("repeat", "rejected-but-runs")[0]["call"] == "hollow.repeat(1)"


@pytest.mark.usefixtures("without_pyright")
def test_a_tensor_that_is_any_to_the_checker_stops_the_run(hollow, tmp_path):
    edit(tmp_path / "hollow/_ops.pyi", "class Tensor(_Buffer):", "class Tensor(Any):")
    assert "mypy does not know the exact type of `" in refusal(*hollow, "--acceptance-only")


@pytest.mark.usefixtures("without_pyright")
def test_a_build_from_before_a_change_does_not_pass(verify, hollow, tmp_path):
    file, *options = hollow
    changed = tmp_path / "changed.yaml"
    changed.write_text(file.read_text())
    edit(changed, "int times", "int times=7")
    verified = verify(changed, *options, "--acceptance-only")
    assert verified.status == 1
    assert "stale" in {each["fault"] for each in verified.report["findings"]}
    assert "run `opsmith build`" in verified.text


def test_a_checker_that_fails_stops_the_run(hollow, monkeypatch):
    (mypy, *_) = checkers.installed()
    broken = mypy._replace(command=[*mypy.command, "--no-such-option"])
    monkeypatch.setattr(checkers, "installed", lambda _: [broken])
    message = refusal(*hollow, "--acceptance-only")
    assert "mypy failed with status 2" in message
    assert "--no-such-option" in message


def test_a_library_that_is_not_built_is_refused():
    message = refusal(FASTNORM / "ops.yaml", "--name", "never_built")
    assert "cannot import `never_built`: ModuleNotFoundError" in message
    assert "opsmith build" in message


def test_a_crash_on_import_is_reported(hollow, tmp_path):
    (tmp_path / "hollow/__init__.py").write_text("import os\nos.abort()\n")
    assert "cannot import `hollow`: the process died of signal 6" in refusal(*hollow)


def test_a_copy_from_elsewhere_does_not_stand_in_for_the_one_named(hollow, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    (tmp_path / "empty").mkdir()
    message = refusal(*hollow, "--path", tmp_path / "empty")
    assert f"`hollow` comes from {tmp_path / 'hollow'}, not from" in message


def test_a_missing_stub_is_refused(hollow, tmp_path):
    (tmp_path / "hollow/_ops.pyi").unlink()
    assert "there is no stub" in refusal(*hollow)


def test_a_stub_that_does_not_parse_is_refused(hollow, tmp_path):
    (tmp_path / "hollow/_ops.pyi").write_text("def (")
    assert "cannot read the stub" in refusal(*hollow)


def test_errors_in_the_declarations_are_shown_with_their_line(tmp_path):
    file = tmp_path / "ops.yaml"
    file.write_text("library: bad\narrays: [numpy]\nops:\n  - func: f(Tensr x) -> ()\n")
    assert f"{file}:4:" in refusal(file)


def test_files_are_needed_outside_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "there is no project here" in refusal()


def test_a_report_that_cannot_be_written_is_refused_before_the_run(hollow, tmp_path):
    message = refusal(*hollow, "--json", tmp_path / "absent" / "report.json")
    assert "there is no folder" in message
    assert "Importing" not in message
