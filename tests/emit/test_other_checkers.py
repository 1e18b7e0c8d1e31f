"""stubtest, ty and pyrefly find nothing in the generated packages."""

import re
import shutil
import sys

import pytest

from support import LIBRARIES, pyright_errors, run

EXAMPLES = ["fastnorm", "nanstats", "neighbours", "segments", "keeper"]
WITHOUT_FRAMEWORKS = """
[mypy]
[mypy-torch.*,jax.*,dask.*]
follow_imports = skip
follow_imports_for_stubs = True
"""


@pytest.fixture
def built(request):
    for name in EXAMPLES:
        request.getfixturevalue(name)


@pytest.mark.usefixtures("built")
def test_stubtest_passes_on_the_runtime_and_the_examples(tmp_path):
    env = {"PYTHONPATH": LIBRARIES, "MYPYPATH": LIBRARIES}
    config = tmp_path / "mypy.ini"
    config.write_text(WITHOUT_FRAMEWORKS)
    command = [sys.executable, "-m", "mypy.stubtest", "--mypy-config-file", config]
    assert "Success" in run(*command, "opsmith", *EXAMPLES, cwd=tmp_path, env=env).stdout


@pytest.mark.usefixtures("built")
@pytest.mark.parametrize("checker", ["ty", "pyrefly"])
def test_the_examples_pass_and_their_submodules_are_known(checker, tmp_path):
    for name in EXAMPLES:  # pyrefly skips what is in a folder named `build`.
        shutil.copytree(LIBRARIES / name, tmp_path / name)
    (tmp_path / "pyrefly.toml").write_text('search-path = ["."]')
    (tmp_path / "ty.toml").touch()
    (tmp_path / "use.py").write_text("import keeper\nkeeper.shapes.nothing\n")
    options = ["--config=pyrefly.toml"] if checker == "pyrefly" else ["--config-file=ty.toml"]
    command = [sys.executable, "-m", checker, "check", *options]
    run(*command, *EXAMPLES, cwd=tmp_path)
    assert "nothing" in run(*command, "use.py", cwd=tmp_path, check=False).stdout


@pytest.mark.usefixtures("fastnorm")
def test_pyright_names_the_dtype_that_is_refused(tmp_path):
    use = tmp_path / "use.py"
    use.write_text("import fastnorm, numpy\nfastnorm.rms_norm(numpy.ones(2, numpy.int64))\n")
    said = " ".join(message for _, _, message in pyright_errors([use], tmp_path))
    assert re.search(r'(int64|64Bit\])" is not assignable to type "float32 \| float64"', said)
