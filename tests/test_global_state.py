import sys

from support import ROOT, run


def test_a_test_that_leaves_a_setting_changed_fails(tmp_path):
    (tmp_path / "test_careless.py").write_text(
        "import opsmith\n"
        "def test_careless(): opsmith.set_default_dtype(opsmith.float64)\n"
        "def test_next(): assert opsmith.ones(1).dtype == opsmith.float32\n"
    )
    command = [sys.executable, "-m", "pytest", "-p", "conftest", "-p", "no:randomly", tmp_path]
    done = run(*command, cwd=tmp_path, env={"PYTHONPATH": ROOT / "tests"}, check=False)
    assert "the test left changed: the default dtype" in done.stdout
    assert "2 passed, 1 error" in done.stdout
