"""`opsmith build` in a project: what the environment imports afterwards."""

import os
import sys
import sysconfig
import venv

import pytest

from support import edit, opsmith, run

OPS = 'library: demo\narrays: [torch]\nops: [{func: "answer() -> int", doc: Answer.}]\n'
KERNEL = '#include "kernels.h"\nstd::int64_t demo::answer() { return 1; }\n'
LINK = """
import pathlib, sys
from opsmith_gen import install
install.link("demo", pathlib.Path(sys.argv[1]))
"""
LOCALES = [
    {"LC_ALL": "C.UTF-8"},
    {"LC_ALL": "C"},
    {"LC_ALL": "C", "PYTHONUTF8": 0},  # Paths are ASCII too.
]


@pytest.fixture
def python(tmp_path):
    """That of a new environment, which borrows the packages of this one."""
    folder = tmp_path / "environment"
    venv.create(folder, symlinks=True)
    (site,) = folder.glob("lib/*/site-packages")
    line = f"import site; site.addsitedir({sysconfig.get_path('purelib')!a})\n"
    (site / "borrowed.pth").write_text(line)
    return folder / "bin/python"


@pytest.mark.parametrize(
    "name", [b"plain", "josé".encode(), b"jos\xe9", b"space ", b"two\nimport lines"]
)
def test_python_starts_and_finds_the_package_in_any_locale(python, tmp_path, name):
    package = tmp_path / os.fsdecode(name) / "demo"
    package.mkdir(parents=True)
    (package / "__init__.py").write_text("print('imported')")
    for _ in range(2):
        run(python, "-c", LINK, package)
    for locale in LOCALES:
        done = run(python, "-c", "import demo", env=locale)
        assert (done.stdout, done.stderr) == ("imported\n", "")


def test_a_copy_from_elsewhere_that_hides_the_build_is_reported(python, tmp_path):
    (site,) = tmp_path.glob("environment/lib/*/site-packages")
    # All that another checkout's editable install keeps of the package here.
    (site / "demo").mkdir()
    (site / f"demo/_C{sysconfig.get_config_var('EXT_SUFFIX')}").touch()
    program = LINK.replace("install.link(", "print(install.link(").rstrip() + ")"
    assert "hides it" in run(python, "-c", program, tmp_path / "src/demo").stdout


@pytest.mark.long
def test_the_latest_build_runs_whichever_command_made_it(python, tmp_path):
    root = tmp_path / "josé\N{LINE SEPARATOR}" / "demo"
    assert opsmith("init", root).exit_code == 0
    (root / "ops.yaml").write_text(OPS)
    kernel = root / "kernels/leaky_relu.cpp"
    kernel.write_text(KERNEL)
    unoptimized = {"CMAKE_BUILD_TYPE": "None", "SKBUILD_CMAKE_BUILD_TYPE": "None"}
    path = {"PATH": os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()])}  # noqa: PTH120

    def answer_after(*command, env=None):
        run(python, "-m", *command, cwd=root, env=unoptimized | path | (env or {}))
        return run(python, "-c", "import demo; print(demo.answer())", env=env).stdout

    assert answer_after("opsmith_gen", "build", env=LOCALES[2]) == "1\n"

    # scikit-build-core writes a .pth file too, which needs a plain path.
    root = root.rename(tmp_path / "demo")
    kernel = root / "kernels/leaky_relu.cpp"
    editable = ["pip", "install", "--no-build-isolation", "--no-deps", "-Cbuild-dir=build/e", "-e."]
    edit(kernel, "return 1", "return 2")
    assert answer_after(*editable) == "2\n"
    edit(kernel, "return 2", "return 3")
    assert answer_after("opsmith_gen", "build") == "3\n"
    edit(kernel, "return 3", "return 4")
    assert answer_after(*editable) == "4\n"
    edit(kernel, "return 4", "return 5")
    assert answer_after(*editable, "-Ceditable.mode=inplace") == "5\n"
