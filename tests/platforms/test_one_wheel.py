"""What a new user gets from `opsmith init`, with the tools that others use on it."""

import re
import tarfile

import pytest

from machines import copy_of_fastnorm, environment, from_conda, python
from support import ROOT, edit, run

VERSIONS = ["3.11", "3.12", "3.13", "3.14"]


@pytest.fixture(scope="module")
def scripts():
    return environment("3.11", "author", ROOT / "codegen", "abi3audit", "twine", "uv")


@pytest.fixture
def project(scripts, tmp_path):
    run(scripts / "opsmith", "init", "acme.kern", cwd=tmp_path)
    return tmp_path / "acme.kern"


def wheel_of(scripts, project, env=None):
    run(scripts / "opsmith", "build", "--wheel", cwd=project, env=env)
    (wheel,) = project.glob("dist/*")
    print(wheel.name)
    return wheel


def passes_its_tests(wheel, project, version):
    scripts = environment(version, "user", "pytest", "numpy")
    run(scripts / "pip", "install", "--force-reinstall", "--no-deps", wheel)
    return " passed" in run(scripts / "pytest", "tests", cwd=project).stdout


@pytest.mark.parametrize("which", ["init", "fastnorm"])
def test_one_wheel_passes_the_audits_and_its_tests_on_every_python(scripts, project, which):
    project = project if which == "init" else copy_of_fastnorm(project.parent)
    wheel = wheel_of(scripts, project)
    assert "-cp311-abi3-manylinux_" in wheel.name
    run(scripts / "abi3audit", "--strict", wheel)
    run(scripts / "twine", "check", "--strict", wheel)
    for version in VERSIONS:
        assert passes_its_tests(wheel, project, version)


def test_a_wheel_from_the_latest_python_runs_on_the_oldest(tmp_path):
    project = copy_of_fastnorm(tmp_path)
    wheel = wheel_of(environment(VERSIONS[-1], "author", ROOT / "codegen"), project)
    assert passes_its_tests(wheel, project, VERSIONS[0])


def test_conda_forges_sysroot_gives_manylinux_2_28(scripts, project):
    tools = from_conda("manylinux", "gxx_linux-64", "sysroot_linux-64=2.28")
    env = {"CXX": tools / "bin/x86_64-conda-linux-gnu-g++"}
    env["LDFLAGS"] = "-static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL"
    wheel = wheel_of(scripts, project, env)
    assert min(map(int, re.findall(r"manylinux_2_(\d+)", wheel.name))) <= 28
    assert passes_its_tests(wheel, project, "3.14")


def test_the_sdist_builds_on_another_python(scripts, project, tmp_path):
    run(scripts / "python", "-m", "build", "--sdist", "--no-isolation", cwd=project)
    (sdist,) = project.glob("dist/*.tar.gz")
    with tarfile.open(sdist) as archive:
        assert not [name for name in archive.getnames() if "_C." in name]
    run(python("3.13"), "-m", "pip", "wheel", "--no-deps", "--no-cache-dir", sdist, cwd=tmp_path)
    assert passes_its_tests(next(tmp_path.glob("*.whl")), project, "3.13")


def test_the_workflows_pass_actionlint(project):
    workflows = [*project.glob(".github/workflows/*"), *ROOT.glob(".github/workflows/*")]
    assert [path.name for path in workflows].count("wheels.yml") == 2
    run(from_conda("actionlint", "actionlint") / "bin/actionlint", *workflows)


def test_cibuildwheel_reads_the_settings(project):
    program = environment("3.12", "ci", "cibuildwheel") / "cibuildwheel"
    for system in ("linux", "windows", "macos"):
        printed = run(
            program, "--print-build-identifiers", "--platform", system, cwd=project
        ).stdout
        assert [name.partition("-")[0] for name in printed.split()] == ["cp311", "cp314t"]


def test_uv_runs_the_edited_kernel(scripts, project):
    program = "import acme.kern, numpy; print(acme.kern.leaky_relu(numpy.ones(1))[0])"
    env = {"UV_PYTHON": python("3.12"), "UV_PYTHON_DOWNLOADS": "never", "UV_NATIVE_TLS": 1}

    def answer():
        return run(scripts / "uv", "run", "python", "-Werror", "-c", program, cwd=project, env=env)

    assert answer().stdout == "1.0\n"
    edit(project / "kernels/leaky_relu.cpp", ": value;", ": value + 1;")
    assert answer().stdout == "2.0\n"
