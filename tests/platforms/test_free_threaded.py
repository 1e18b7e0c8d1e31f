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


def under_thread_sanitizer(scripts, libraries, *arguments):
    out, flags = KEPT / "thread-sanitizer", {"CXXFLAGS": "-g -fsanitize=thread"}
    for files in libraries:
        run(scripts / "opsmith", "build", *files, "-o", out, env=flags)
    # Python and NumPy are not instrumented, so the sanitizer is loaded before them. It cannot see
    # their locks, and so must not judge their calls of malloc and memcpy.
    sanitizer = run("c++", "-print-file-name=libtsan.so").stdout.strip()
    command = ["env", f"LD_PRELOAD={sanitizer}", scripts / "python", *arguments]
    env = {"PYTHONPATH": out, "TSAN_OPTIONS": "ignore_interceptors_accesses=1"}
    return run("setarch", "--addr-no-randomize", *command, env=env, check=False)


def test_thread_sanitizer_finds_no_race(scripts):
    libraries = [
        [FASTNORM / "ops.yaml", *FASTNORM.glob("kernels/*.cpp")],
        [LIBRARIES / "borrower.yaml", LIBRARIES / "borrower.cpp"],
        [LIBRARIES / "keeper.yaml", LIBRARIES / "keeper.cpp"],
    ]
    done = under_thread_sanitizer(scripts, libraries, Path(__file__).with_name("many_threads.py"))
    assert (done.stdout[:6], done.stderr) == ("passed", "")


def test_thread_sanitizer_finds_an_unguarded_counter(scripts, tmp_path):
    files = {
        "ops.yaml": 'library: racy\narrays: [numpy]\nops: [{func: "count() -> int", doc: Count.}]',
        "count.cpp": '#include "kernels.h"\nlong calls;\nlong racy::count() { return ++calls; }',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    program = """if True:
        import racy, threading
        work = lambda: [racy.count() for _ in range(100_000)]
        for _ in range(2):
            threading.Thread(target=work).start()
    """
    done = under_thread_sanitizer(scripts, [tmp_path.iterdir()], "-c", program)
    assert "global 'calls'" in done.stderr
