"""The launcher must never hand a build an object that its compiler would not have made."""

import os
import sys

import pytest

from support import ROOT, run

SOURCE = '#include "value.h"\nint main() { return VALUE; }\n'


@pytest.fixture
def build(tmp_path):
    """Compiles in a new folder, and gives the process, the folder and whether the compiler ran."""
    log, compiler = tmp_path / "log", tmp_path / "compiler"
    compiler.write_text(f'#!/bin/sh\necho "$@" >> {log}\nexec {os.getenv("CXX", "c++")} "$@"\n')
    compiler.chmod(0o755)

    def build(name, *options, source=SOURCE, header="#define VALUE 1\n"):
        folder = tmp_path / name
        (folder / "include").mkdir(parents=True)
        (folder / "main.cpp").write_text(source)
        if header:
            (folder / "include/value.h").write_text(header)
        log.write_text("")
        command = [compiler, f"-I{folder}/include", f"-D{name}_EXPORTS", *options, "-MD"]
        command += ["-MT", "main.o", "-MF", "main.d", "-o", "main.o", "-c", folder / "main.cpp"]
        launcher = [sys.executable, ROOT / "tools/share_objects.py", tmp_path / "store"]
        done = run(*launcher, *command, cwd=folder, check=False)
        return done, folder, " -c " in log.read_text()

    return build


def test_the_same_code_elsewhere_is_not_compiled_but_gets_its_own_dependencies(build):
    (_, first, compiled), (_, second, compiled_again) = build("first"), build("second")
    assert (compiled, compiled_again) == (True, False)
    assert (first / "main.o").read_bytes() == (second / "main.o").read_bytes()
    assert str(second / "include/value.h") in (second / "main.d").read_text()


@pytest.mark.parametrize(
    ("options", "files"),
    [
        (["-O2"], {}),
        (["-Dmain=other"], {}),
        ([], {"header": "#define VALUE 2\n"}),
        ([], {"source": f"\n{SOURCE}"}),
    ],
)
def test_any_change_that_can_reach_the_object_compiles_again(build, options, files):
    build("first")
    assert build("second", *options, **files)[2]


@pytest.mark.parametrize(("option", "source"), [("-g", SOURCE), ("-O0", "auto file = __FILE__;")])
def test_an_object_that_holds_its_path_is_not_shared(build, option, source):
    for name in ("first", "second"):
        _, folder, _ = build(name, option, source=source)
        assert bytes(folder) in (folder / "main.o").read_bytes()


def test_warnings_and_errors_are_shown_every_time(build):
    for name in ("first", "second"):
        done, *_ = build(name, "-Wall", source="void f() { int idle; }")
        assert (done.returncode, "idle" in done.stderr) == (0, True)
    build("whole")
    done, *_ = build("lacking", header=None)
    assert (done.returncode, "value.h" in done.stderr) == (1, True)
