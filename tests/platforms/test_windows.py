"""Windows: cross-compiled with MinGW, and run under Wine."""

import os
import shutil
import tomllib

import pytest
from packaging.requirements import Requirement

from machines import KEPT, cross_compile, foreign_packages, from_conda, from_debian
from support import FASTNORM, ROOT, contents, opsmith, run

COMPILER = "x86_64-w64-mingw32-g++-posix"
WINE = {
    "WINEPREFIX": KEPT / "wine",
    "WINEDEBUG": "-all",
    # Wine's own C library lacks functions that NumPy needs. The other two would be downloaded.
    "WINEDLLOVERRIDES": "ucrtbase=n;mscoree,mshtml=",
}


@pytest.fixture(scope="module")
def prefix():
    from_debian(COMPILER, "g++-mingw-w64-x86-64-posix")
    from_debian("wine", "wine", "wine64")
    if not WINE["WINEPREFIX"].exists():
        KEPT.mkdir(parents=True, exist_ok=True)
        run("winecfg", "-v", "win10", env=WINE | {"WINEDLLOVERRIDES": "mscoree,mshtml="})
    folder = from_conda("windows", "python=3.12", platform="win-64")
    # `platform` asks this module if there is one, and Wine 8 lacks a function that it calls.
    (folder / "DLLs/_wmi.pyd").unlink(missing_ok=True)
    return folder


def requirements_on_windows():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for each in map(Requirement, project["dependencies"]):
        if not each.marker or each.marker.evaluate({"sys_platform": "win32"}):
            yield f"{each.name}{each.specifier}"


@pytest.fixture(scope="module")
def python(prefix):
    """Runs Windows' Python with one more folder on its path."""
    # Wine 8 cannot load the parser of a later mypy.
    wanted = ["numpy==2.2.*", "pytest", "colorama", "mypy==1.18.*", *requirements_on_windows()]
    packages = foreign_packages("windows", ["win_amd64"], *wanted)

    def run_python(folder, *arguments, **options):
        path = ";".join(f"Z:{each}" for each in (folder, packages))
        env = WINE | {
            "PYTHONPATH": path,
            "PYTHONIOENCODING": "utf-8",
            "WINEPATH": f"Z:{prefix}/Library/bin",
        }
        return run("wine", prefix / "python.exe", *arguments, env=env, **options)

    return run_python


@pytest.fixture(scope="module")
def generator(tmp_path_factory):
    """As in its wheel, which has no symbolic links."""
    folder = tmp_path_factory.mktemp("generator")
    shutil.copytree(ROOT / "codegen/opsmith_gen", folder / "opsmith_gen")
    return folder


@pytest.fixture(scope="module")
def site(prefix):
    return cross_compile(
        FASTNORM, "windows-fastnorm", "Windows", COMPILER, prefix, "-DOPSMITH_ABI3=ON"
    )


def test_fastnorm_passes_its_tests(python, site):
    printed = python(site, "-m", "pytest", "-p", "no:cacheprovider", "tests", cwd=FASTNORM).stdout
    print(printed)
    assert "platform win32" in printed


def test_check_names_the_place_of_a_fault(python, generator, tmp_path):
    (tmp_path / "ops.yaml").write_bytes("library: a\r\nops:\r\n  - func: f(Tensr x) # é".encode())
    done = python(generator, "-m", "opsmith_gen", "check", "ops.yaml", cwd=tmp_path, check=False)
    assert (done.returncode, "ops.yaml:3:13: error" in done.stderr) == (1, True), done.stderr
    done = python(generator, "-m", "opsmith_gen", "check", cwd=FASTNORM)
    assert "no errors" in done.stdout


def test_generate_writes_the_same_bytes_as_on_linux(python, generator, tmp_path):
    files = sorted(ROOT.glob("runtime/ops/*.yaml")), [FASTNORM / "ops.yaml"]
    for each in files:
        relative = [os.path.relpath(path, tmp_path).replace("/", "\\") for path in each]
        python(generator, "-m", "opsmith_gen", "generate", *relative, "-o", "there", cwd=tmp_path)
        assert opsmith("generate", *each, "-o", tmp_path / "here").exit_code == 0
    assert contents(tmp_path / "there") == contents(tmp_path / "here")


def test_verify_finds_no_fault(python, generator, site):
    shutil.copytree(site, generator, dirs_exist_ok=True)
    assert "no faults" in python(generator, "-m", "opsmith_gen", "verify", cwd=FASTNORM).stdout
