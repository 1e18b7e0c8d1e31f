"""Python 3.14 without the GIL."""

from pathlib import Path

import pytest

from machines import KEPT, copy_of_fastnorm, environment
from support import FASTNORM, ROOT, run

LIBRARIES = ROOT / "tests/libraries"


@pytest.fixture(scope="module")
def scripts():
    return environment("3.14t", "author", ROOT / "codegen", "pytest")


def test_a_project_gets_a_wheel_of_its_own_that_leaves_the_gil_off(scripts, tmp_path):
    project = copy_of_fastnorm(tmp_path)
    run(scripts / "opsmith", "build", "--wheel", cwd=project)
    (wheel,) = project.glob("dist/*")
    assert "-cp314-cp314t-manylinux_" in wheel.name
    run(scripts / "pip", "install", "--no-deps", "--target", tmp_path / "site", wheel)
    env = {"PYTHONPATH": tmp_path / "site"}
    program = "import fastnorm, sys; print(sys._is_gil_enabled())"
    assert run(scripts / "python", "-c", program, env=env).stdout == "False\n"
    assert " passed" in run(scripts / "pytest", "tests", cwd=project, env=env).stdout


def test_a_library_with_its_own_tensor_turns_the_gil_on(scripts):
    out, files = KEPT / "free-threaded", [LIBRARIES / "owner.yaml", LIBRARIES / "owner.cpp"]
    run(scripts / "opsmith", "build", *files, "-o", out)
    program = "import owner, sys; print(sys._is_gil_enabled())"
    assert run(scripts / "python", "-c", program, cwd=out).stdout == "True\n"


def test_thread_sanitizer_finds_no_race(scripts):
    out = KEPT / "thread-sanitizer"
    for files in [
        [FASTNORM / "ops.yaml", *FASTNORM.glob("kernels/*.cpp")],
        [LIBRARIES / "borrower.yaml", LIBRARIES / "borrower.cpp"],
    ]:
        run(
            scripts / "opsmith",
            "build",
            *files,
            "-o",
            out,
            env={"CXXFLAGS": "-g -fsanitize=thread"},
        )
    # Python is not instrumented, so the sanitizer is loaded before it, and sees only the libraries.
    sanitizer = run("c++", "-print-file-name=libtsan.so").stdout.strip()
    script = Path(__file__).with_name("many_threads.py")
    command = ["env", f"LD_PRELOAD={sanitizer}", scripts / "python", script]
    done = run("setarch", "--addr-no-randomize", *command, env={"PYTHONPATH": out})
    assert (done.stdout[:6], done.stderr) == ("passed", "")
