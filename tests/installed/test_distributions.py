"""The generator alone and the whole of Opsmith: what each holds, and changing between them."""

import os
import re
import shutil
import sysconfig
import tomllib
import venv
import zipfile
from pathlib import Path

import pytest

from support import NO_COMPILER, ROOT, run

VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
ALONE, WHOLE = (f"{VERSION}+generator", "None"), (VERSION, "3.0")
LOOK = """if True:
    import importlib.util
    found = importlib.util.find_spec("opsmith")
    print(found and importlib.import_module("opsmith").ones(3).sum().item())
"""


class Environment:
    """Borrows every package of the running one but Opsmith, so that nothing is downloaded."""

    def __init__(self, folder):
        self.folder, self.python = folder, folder / "bin/python"
        venv.create(folder, symlinks=True)
        borrowed = folder / "borrowed"
        borrowed.mkdir()
        for path in Path(sysconfig.get_path("purelib")).iterdir():
            if "opsmith" not in path.name:
                (borrowed / path.name).symlink_to(path)
        (site,) = folder.glob("lib/*/site-packages")
        (site / "borrowed.pth").write_text(f"{borrowed}\n")

    def run(self, program, *arguments, env=None):
        return run(self.folder / "bin" / program, *arguments, cwd=self.folder, env=env).stdout

    def install(self, *what):
        """Gives the command's version, and a sum from the runtime if there is one."""
        options = ["--no-index", "--no-build-isolation", "--no-cache-dir"]
        self.run("python", "-m", "pip", "install", *options, *what, env=NO_COMPILER)
        return self.run("opsmith", "--version").split()[-1], self.run("python", "-c", LOOK).strip()

    def files(self):
        return sorted(path for top in ("bin", "lib") for path in (self.folder / top).rglob("*"))


@pytest.fixture
def environment(tmp_path):
    return Environment(tmp_path / "environment")


@pytest.fixture
def clone(tmp_path):
    """A repository with the generator's folder, and all that its links lead to."""
    folder = tmp_path / "clone"
    for name in ("codegen", "csrc", "templates"):
        shutil.copytree(ROOT / name, folder / name, symlinks=True)
    for name in (".gitignore", "LICENSE", "README.md", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Begin"]):
        run(*git, *command, cwd=folder)
    return folder


def members(wheel, prefix):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        assert len(names) == len(set(names))
        return {n.removeprefix(prefix): archive.read(n) for n in names if n.startswith(prefix)}


def test_the_generators_wheel_is_pure_and_holds_sources_and_templates(generator):
    assert generator.wheel.name == f"opsmith-{VERSION}+generator-py3-none-any.whl"
    names = members(generator.wheel, "").keys()
    assert {name.split("/")[0] for name in names} == {
        "opsmith_gen",
        f"opsmith-{VERSION}+generator.dist-info",
    }
    package = ROOT / "codegen/opsmith_gen"
    expected = {
        Path(folder, file).relative_to(package.parent).as_posix()
        for folder, _, files in os.walk(package, followlinks=True)
        for file in files
        if not file.endswith(".pyc")
    }
    assert {name for name in names if name.startswith("opsmith_gen/")} == expected
    assert {
        "opsmith_gen/py.typed",
        "opsmith_gen/csrc/include/opsmith/backend.h",
        "opsmith_gen/templates/init/gitignore.j2",
    } <= expected


def test_the_whole_has_the_same_generator_and_metadata_and_adds_the_runtime(generator, whole):
    assert members(whole.wheel, "opsmith_gen/") == members(generator.wheel, "opsmith_gen/")
    assert {"_ops.pyi", "py.typed"} <= members(whole.wheel, "opsmith/").keys()
    alone = members(generator.wheel, f"opsmith-{VERSION}+generator.dist-info/")
    both = members(whole.wheel, f"opsmith-{VERSION}.dist-info/")
    alone["METADATA"] = alone["METADATA"].replace(b"+generator\n", b"\n", 1)
    licences = [re.search(rb"License-Expression: (.*)", each["METADATA"]) for each in (alone, both)]
    assert licences[0][1] == b"MIT"
    assert {b"MIT", b"BSD-3-Clause", b"GCC-exception-3.1"} <= set(licences[1][1].split())
    assert any(b"OpenBLAS" in text for name, text in both.items() if name.startswith("licenses/"))
    both["METADATA"] = both["METADATA"].replace(licences[1][0], licences[0][0])
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        assert alone[name] == both[name]


def test_the_installed_runtime_finds_its_blas_and_its_symbols(environment, whole):
    environment.install(whole.wheel)
    # The runtime has its own copy.
    for path in environment.folder.glob("borrowed/scipy_openblas32*"):
        path.unlink()
    program = (
        "import opsmith\n"
        "t = opsmith.ones(2, dtype=opsmith.float64)\n"
        "print(t.dot(t).item())\n"
        "print(opsmith.utils.get_cpp_backtrace())\n"
    )
    printed = environment.run("python", "-c", program)
    assert printed.startswith("2.0\n")
    assert "pybind11::cpp_function::dispatcher(" in printed


@pytest.mark.long
def test_each_replaces_the_other_and_uninstalling_leaves_nothing(
    environment, generator, whole, clone
):
    before = environment.files()
    sources = [
        [generator.wheel],
        [f"git+{clone.as_uri()}#subdirectory=codegen"],
        ["--editable", clone / "codegen"],
    ]
    for source in sources:
        assert environment.install(*source) == ALONE
        assert environment.install(whole.wheel) == WHOLE
    assert environment.install(clone / "codegen") == ALONE
    environment.run("python", "-m", "pip", "uninstall", "--yes", "opsmith")
    assert environment.files() == before


@pytest.mark.parametrize(
    "origin",
    ["checkout", "wheel", *(pytest.param(o, marks=pytest.mark.long) for o in ("git", "sdist"))],
)
def test_a_project_made_by_the_whole_requires_only_the_generator(environment, whole, clone, origin):
    environment.install(whole.wheel)
    # As pip records an install from there, which would compile the runtime once more.
    commit = run("git", "rev-parse", "HEAD", cwd=clone).stdout.strip()
    url, kind = {
        "checkout": (clone, '"dir_info": {}'),
        "git": (clone, f'"vcs_info": {{"vcs": "git", "commit_id": "{commit}"}}'),
        "sdist": (whole.sdist, '"archive_info": {}'),
        "wheel": (whole.wheel, '"archive_info": {}'),
    }[origin]
    (record,) = environment.folder.glob("lib/*/site-packages/opsmith-*/direct_url.json")
    record.write_text(f'{{"url": "{url.as_uri()}", {kind}}}')

    environment.run("opsmith", "init", "fresh", env={"XDG_DATA_HOME": environment.folder / "data"})
    project = tomllib.loads((environment.folder / "fresh/pyproject.toml").read_text())
    assert environment.install(*project["build-system"]["requires"]) == ALONE
