"""A generated module that a file of the author's displaces, or the reverse, is reported."""

import sys
import sysconfig

import pytest

from support import ROOT, opsmith, run

OPS = """\
library: lib
arrays: [torch]
ops: [{func: "f() -> int", python_module: linalg, doc: Count.}]
"""
NATIVE = f"linalg{sysconfig.get_config_var('EXT_SUFFIX')}"


@pytest.fixture
def own(tmp_path):
    """Writes a file of the author's into the package."""
    (tmp_path / "ops.yaml").write_text(OPS)

    def own(name):
        path = tmp_path / "src/lib" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("# Mine\n")
        return path

    return own


def configure(folder):
    """What CMake runs for a wheel, which writes nothing to the source package."""
    options = ["--name", "lib", "--out", folder / "out", "--package-dir", folder / "src/lib"]
    launch = ROOT / "codegen/opsmith_gen/cmake/launch.py"
    return run(sys.executable, launch, *options, folder / "ops.yaml").stderr


@pytest.mark.parametrize(
    ("name", "module"),
    [
        ("torch.py", "lib.torch"),
        ("torch/__init__.py", "lib.torch"),
        ("linalg/__init__.py", "lib.linalg"),
        (NATIVE, "lib.linalg"),
    ],
)
def test_a_file_that_takes_the_place_of_a_module(own, tmp_path, name, module):
    path = own(name)
    result = opsmith("generate", tmp_path / "ops.yaml", "-o", tmp_path / "src")

    assert (result.exit_code, path.read_text()) == (0, "# Mine\n")
    warning = f"warning: {path} takes the place of the generated module `{module}`"
    assert result.stderr.startswith(warning)
    assert configure(tmp_path) == result.stderr


def test_a_file_that_a_wheel_would_lose(own, tmp_path):
    path = own("linalg.py")
    assert configure(tmp_path).startswith(f"warning: the generated linalg.py replaces {path} when")


def test_a_file_that_a_generated_package_hides(own, tmp_path):
    path = own("_calls.py")
    warning = f"warning: the generated package `lib._calls` hides {path}"
    assert configure(tmp_path).startswith(warning)


@pytest.mark.parametrize("name", ["__init__.py", "py.typed", "helpers.py", "linalg/data.txt"])
def test_other_files_are_no_cause_for_a_warning(own, tmp_path, name):
    own(name)
    result = opsmith("generate", tmp_path / "ops.yaml", "-o", tmp_path / "src")
    assert (result.exit_code, result.stderr, configure(tmp_path)) == (0, "", "")
