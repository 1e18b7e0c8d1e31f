"""Runs that are killed, run out of room, overlap, or are given more than the limits allow."""

import os
import signal
import subprocess
import sys

import pytest

from support import contents, opsmith, run

COMMAND = [sys.executable, "-m", "opsmith_gen"]


def declare(path, *names):
    path.write_text("".join(f"- func: {name}(Tensor x) -> Tensor\n" for name in names))
    return [path, "--name", "lib"]


def fresh(arguments, folder):
    assert opsmith("generate", *arguments, "-o", folder).exit_code == 0
    return contents(folder)


def after(setup, *arguments):
    """Run the command in a process that has first run `setup`."""
    program = f"import os, resource, sys\n{setup}\nfrom opsmith_gen.cli import main\nmain()"
    return run(sys.executable, "-c", program, *arguments, check=False)


@pytest.mark.parametrize("renames", [1, 3, 5, 8, 11, 13])
def test_a_killed_run_leaves_stale_output_that_the_next_one_mends(tmp_path, renames):
    old, new = (
        declare(tmp_path / "old.yaml", "a", "b"),
        declare(tmp_path / "new.yaml", "b", "c", "d"),
    )
    out = tmp_path / "out"
    before = fresh(old, out)
    kill = f"""seen = []
def hook(event, _):
    seen.extend([event] * (event in ("os.rename", "os.remove")))
    if len(seen) == {renames}: os._exit(9)
sys.dont_write_bytecode = True
sys.addaudithook(hook)"""
    assert after(kill, "generate", *new, "-o", out).returncode == 9

    assert opsmith("generate", *new, "-o", out, "--check").exit_code == 1
    assert fresh(old, out) == before
    assert fresh(new, out) == fresh(new, tmp_path / "clean")


def test_a_full_disk_is_named_and_leaves_no_short_file(tmp_path):
    arguments, out = declare(tmp_path / "ops.yaml", "a"), tmp_path / "out"
    whole = fresh(arguments, tmp_path / "clean")
    done = after(
        "resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))", "generate", *arguments, "-o", out
    )

    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert "free space" in done.stderr
    written = {n: text for n, text in contents(out).items() if not n.endswith("/.opsmith-files")}
    assert written.items() <= whole.items()
    assert opsmith("generate", *arguments, "-o", out, "--check").exit_code == 1


def test_two_runs_at_once_leave_the_whole_output_of_one(tmp_path):
    sides = [declare(tmp_path / f"{n}.yaml", *(f"{n}{i}" for i in range(150))) for n in "ab"]
    runs = [
        subprocess.Popen([*COMMAND, "generate", *side, "-o", tmp_path / "out"])
        for side in sides * 2
    ]
    assert [each.wait() for each in runs] == [0] * 4
    assert contents(tmp_path / "out") in [fresh(side, tmp_path / side[0].stem) for side in sides]


@pytest.mark.slow
def test_a_killed_build_never_passes_the_old_module_off_as_the_new(tmp_path):
    path, out = tmp_path / "ops.yaml", tmp_path / "out"
    use = [sys.executable, "-c", "import inspect, lib; print(inspect.signature(lib.a))"]
    run(*COMMAND, "build", *declare(path, "a"), "-o", out)
    path.write_text("- func: a(Tensor y) -> Tensor\n")
    build = [*COMMAND, "build", path, "--name", "lib", "-o", out]
    killer = tmp_path / "killer"
    killer.write_text(f'#!/bin/sh\nkill -9 "$(cat {tmp_path}/pid)"\nexit 1\n')
    killer.chmod(0o755)
    setup = f"open({str(tmp_path / 'pid')!r}, 'w').write(str(os.getpid()))\n"
    setup += f"os.environ['CMAKE_CXX_COMPILER_LAUNCHER'] = {str(killer)!r}"
    assert after(setup, *build[3:]).returncode == -signal.SIGKILL

    assert "build it again" in run(*use, cwd=out, check=False).stderr
    run(*build)
    assert run(*use, cwd=out).stdout == "(y)\n"


ENTRY = "library: lib\nops:\n- doc: F.\n  func: "
EXCESSES = {
    "larger than": lambda: "#" * 2**25 + "\n",
    "nest": lambda: "ops: " + "[" * 10**6,
    "aliases": lambda: (
        "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(30))
    ),
    "more than 200 parameters": lambda: (
        f"{ENTRY}f({', '.join(f'int p{i}' for i in range(10**6))}) -> ()"
    ),
    "marks or more": lambda: f"{ENTRY}f(int{'[]' * 10**6} x) -> ()",
    "up to 128": lambda: f"{ENTRY}{'f' * 10**7}() -> ()",
    "longer than 1000": lambda: f"{ENTRY}f() -> Tensor\n  result: '[{'1+' * 10**6}1]'",
}


@pytest.mark.parametrize("cause", EXCESSES)
def test_input_past_a_limit_is_refused_within_a_cap_on_memory_and_time(tmp_path, cause):
    path = tmp_path / "ops.yaml"
    path.write_text(EXCESSES[cause]())
    caps = "resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))\n"
    caps += "resource.setrlimit(resource.RLIMIT_CPU, (30, 30))"
    # A sanitizer reserves more address space than any cap.
    done = after("" if "LD_PRELOAD" in os.environ else caps, "check", path)

    assert (done.returncode, len(done.stderr) < 3000) == (1, True)
    assert cause in done.stderr


@pytest.mark.parametrize("name", ["a;b", 'a"b', "$(touch ran)"])
def test_a_path_that_would_be_code_to_cmake_is_refused(tmp_path, name):
    result = opsmith("build", *declare(tmp_path / "ops.yaml", "a"), "-o", tmp_path / name)
    assert (result.exit_code, "CMake cannot build with the path" in result.stderr) == (1, True)
