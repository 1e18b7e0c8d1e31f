"""Opsmith as a new user meets it: the generator alone, from its sdist, outside the checkout."""

import os
import re
import shutil
import sys
from textwrap import dedent, indent

import pytest

from support import FASTNORM, NO_COMPILER, ROOT, assert_types, edit, run

BLOCK = re.compile(
    r"^\.\. code-block:: (?P<argument>.*)\n"
    r"(?:   :caption: (?P<file>.*)\n)?(?:   :.*\n)*(?P<body>(?:   .*\n|\n)*)",
    re.MULTILINE,
)


def new_environment(folder):
    run(sys.executable, "-m", "venv", folder)
    return folder / "bin"


@pytest.fixture(scope="module")
def shell(generator, tmp_path_factory):
    """Runs a line of shell in an environment with a plain install of the generator."""
    scripts = new_environment(tmp_path_factory.mktemp("environment"))
    run(scripts / "pip", "install", generator.sdist, env=NO_COMPILER)
    others = [p for p in os.get_exec_path() if not p.startswith(sys.prefix)]
    path = os.pathsep.join([str(scripts), *others])
    return lambda line, cwd: run("sh", "-c", line, cwd=cwd, env={"PATH": path}).stdout


def follow(page, shell, folder):
    """Do what a page says: write each captioned file, and run each command. Gives their number."""
    count = 0
    for block in BLOCK.finditer((ROOT / "docs" / page).read_text()):
        body = dedent(block["body"]).strip("\n") + "\n"
        if (block["file"] or "").startswith("At the end of "):
            file = folder / block["file"].removeprefix("At the end of ")
            file.write_text(file.read_text() + indent(body, "  "))
        elif block["file"]:
            (folder / block["file"]).write_text(body)
        elif block["argument"] == "console":
            for line, expected in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", body, re.MULTILINE):
                count += 1
                if line.startswith("cd "):
                    folder /= line.removeprefix("cd ")
                else:
                    printed = shell(line, folder)
                    assert printed == expected or not expected
    return count


def test_the_tutorial_ends_with_a_typed_wheel_that_needs_only_numpy(shell, tmp_path):
    assert follow("tutorial.rst", shell, tmp_path) == 15

    python = tmp_path / "clean" / "bin" / "python"
    installed = run(python, "-m", "pip", "list", "--format=freeze").stdout
    assert set(re.findall(r"^\w+", installed, re.MULTILINE)) - {"pip", "setuptools"} == {
        "mylib",
        "numpy",
    }
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    program = (
        "from typing import assert_type\nimport mylib, numpy as np\n"
        "assert_type(mylib.energy(np.ones(2)), float)\nmylib.energy([1.5])  # refused\n"
    )
    assert_types(program, elsewhere, search=elsewhere, python=python)


def test_the_migration_page_works(shell, tmp_path):
    assert follow("migrating.rst", shell, tmp_path) == 3


def test_the_notebook_page_works(shell, tmp_path, monkeypatch):
    monkeypatch.setenv("OPSMITH_CACHE_DIR", str(tmp_path / "cache"))
    assert follow("notebooks.rst", shell, tmp_path) == 1


def test_a_new_project_rebuilds_only_what_changed_and_passes_its_test(shell, tmp_path):
    shell("opsmith init starter", tmp_path)
    root = tmp_path / "starter"

    def compiled():
        printed = shell("opsmith build 2>&1", root)
        names = re.findall(r"Building CXX object .*/(\w+)\.c\w+\.o", printed)
        return [name for name in names if name != "starter_sources"]

    assert "leaky_relu" in compiled()
    assert compiled() == []
    edit(root / "ops.yaml", "The array to read.", "What to read.")
    assert compiled() == ["module"]
    edit(root / "kernels/leaky_relu.cpp", "value < 0", "value <= 0")
    assert compiled() == ["leaky_relu"]
    (root / "src/starter/_ops.pyi").unlink()
    assert (compiled(), (root / "src/starter/_ops.pyi").exists()) == ([], True)
    assert (
        "1 passed"
        in run(sys.executable, "-m", "pytest", cwd=root, env={"PYTHONPATH": "src"}).stdout
    )
    assert "What to read." in shell("python -m pydoc starter.leaky_relu", tmp_path)


def test_every_command_works_without_the_runtime(shell, tmp_path):
    look = "python -c 'import importlib.util as u; print(u.find_spec(\"opsmith\"))'"
    assert shell(look, tmp_path) == "None\n"
    shell("opsmith init alone", tmp_path)
    root = tmp_path / "alone"
    shutil.copy(root / "ops.yaml", root / "old.yaml")
    edit(root / "ops.yaml", "arrays: [numpy, torch]", "arrays: [numpy, torch, opsmith]")
    lines = {
        "check": "",
        "generate": "",
        "build": "",
        "verify": "",
        "diff": "old.yaml ops.yaml",
        "docs": "",
        "import": "alone -o draft.yaml",
    }
    listed = re.findall(r"^  (\w+)", shell("opsmith --help", root).split("Commands:")[1], re.M)
    assert set(listed) == {"init", *lines}

    printed = {name: shell(f"opsmith {name} {rest}", root) for name, rest in lines.items()}
    assert "leaky_relu" in printed["diff"]
    assert (root / "build/generated/alone/_ops.pyi").exists()
    assert "leaky_relu" in (root / "build/html/searchindex.js").read_text()


@pytest.mark.long
def test_pip_installs_a_new_project_and_the_example(shell, generator, tmp_path):
    shell("opsmith init fresh", tmp_path)
    shutil.copytree(FASTNORM, tmp_path / "example", ignore=shutil.ignore_patterns("build"))
    scripts = new_environment(tmp_path / "clean")
    run(scripts / "pip", "install", ".", cwd=tmp_path / "fresh")
    wheels = generator.wheel.parent
    run(scripts / "pip", "install", "--find-links", wheels, ".", cwd=tmp_path / "example")

    program = """if True:
        import importlib.util, fastnorm, fresh, numpy
        assert fastnorm.rms_norm(numpy.full(2, 3.0), eps=0).tolist() == [1, 1]
        print(fresh.leaky_relu(numpy.array([-2.0]), 0.5), importlib.util.find_spec("opsmith"))
    """
    assert run(scripts / "python", "-c", program, cwd=tmp_path).stdout == "[-1.] None\n"
