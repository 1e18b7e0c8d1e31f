"""Other Pythons, compilers and emulators. Each is installed when first asked for, and kept."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from support import FASTNORM, ROOT, run

KEPT = ROOT / "build" / "platforms"


def from_debian(program, *packages):
    if not shutil.which(program):
        if os.geteuid() != 0 or not shutil.which("apt-get"):
            pytest.fail(f"there is no {program}: install Debian's {', '.join(packages)}")
        run("apt-get", "update", "-qq")
        options = ["-y", "-qq", "--no-install-recommends"]
        run("apt-get", "install", *options, *packages, env={"DEBIAN_FRONTEND": "noninteractive"})


def from_conda(name, *packages, platform="linux-64"):
    prefix = ROOT / "build" / "interpreters" / name
    if not (prefix / "conda-meta" / "history").exists():
        tool = shutil.which("micromamba") or pytest.fail("there is no micromamba")
        options = [
            "--yes",
            "--override-channels",
            "--channel=conda-forge",
            f"--platform={platform}",
        ]
        run(tool, "create", *options, f"--prefix={prefix}", *packages)
    return prefix


def python(version):
    packages = ["python-freethreading=3.14", "pip"] if version == "3.14t" else [f"python={version}"]
    return from_conda(version, *packages) / "bin/python"


def environment(version, name, *requirements):
    """The folder of scripts of a virtual environment. What is a path is installed anew."""
    folder = KEPT / f"{name}-{version}"
    if not folder.exists():
        run(python(version), "-m", "venv", folder)
    run(folder / "bin/pip", "install", *requirements)
    return folder / "bin"


def foreign_packages(name, tags, *requirements, alone=()):
    """A folder with the packages of Python 3.12 on another platform.

    pip chooses dependencies for the machine that it runs on, so those in `alone` get none.
    """
    folder = KEPT / f"{name}-packages"
    record, wanted = folder / "requirements.txt", "\n".join([*requirements, *alone])
    if not record.exists() or record.read_text() != wanted:
        options = [
            "--python-version=3.12",
            "--only-binary=:all:",
            "--upgrade",
            f"--target={folder}",
        ]
        options += [f"--platform={tag}" for tag in tags]
        run(sys.executable, "-m", "pip", "install", *options, *requirements)
        for requirement in alone:
            run(sys.executable, "-m", "pip", "install", *options, "--no-deps", requirement)
        record.write_text(wanted)
    return folder


def cross_compile(source, name, system, compiler, target_python, *options):
    """Build a CMake project for another platform, and give the folder that has its package."""
    folder, tools = KEPT / name, Path(sys.executable).parent
    options += (f"-DCMAKE_SYSTEM_NAME={system}", f"-DCMAKE_CXX_COMPILER={compiler}")
    options += (f"-DOPSMITH_TARGET_PYTHON={target_python}", f"-DPython_EXECUTABLE={sys.executable}")
    options += (f"-DOpsmith_DIR={ROOT / 'codegen/opsmith_gen/cmake'}", "-DCMAKE_BUILD_TYPE=Release")
    run(tools / "cmake", "-S", source, "-B", folder, "-G", "Ninja", *options)
    run(tools / "cmake", "--build", folder, "--parallel", os.cpu_count())
    shutil.rmtree(folder / "site", ignore_errors=True)
    run(tools / "cmake", "--install", folder, "--prefix", folder / "site")
    if (source / "src").is_dir():
        shutil.copytree(source / "src", folder / "site", dirs_exist_ok=True)
    return folder / "site"


def copy_of_fastnorm(folder):
    ignored = shutil.ignore_patterns("build", "dist", "_C.*")
    return shutil.copytree(FASTNORM, folder / "fastnorm", ignore=ignored)
