"""Paths that the locale's encoding cannot spell."""

import os
import sys

import pytest

from support import ROOT, contents, run

OPS = 'library: lib\narrays: [numpy]\nops: [{{func: "{}() -> int", doc: Größe.}}]\n'
LOCALES = {
    "strict UTF-8": {"LC_ALL": "C.UTF-8", "PYTHONIOENCODING": "utf-8:strict"},
    "ASCII": {"LC_ALL": "C", "PYTHONUTF8": 0},
    "Latin-1 output": {"LC_ALL": "C.UTF-8", "PYTHONIOENCODING": "latin-1"},
}


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / os.fsdecode("josé-東京-".encode() + b"\xe9")
    folder.mkdir()
    (folder / "ops.yaml").write_bytes(OPS.format("f").encode())
    (folder / f"{folder.name}.yaml").write_bytes(OPS.format("g").encode())
    return folder


def quietly(*command, env):
    """What it prints need not be UTF-8."""
    run("sh", "-c", '"$@" > "$0"', *command, env=env)
    return command[0].read_bytes()


@pytest.mark.parametrize("locale", LOCALES.values(), ids=LOCALES)
def test_generating_writes_every_part_and_says_where(folder, locale):
    command = [sys.executable, "-m", "opsmith_gen", "generate", *folder.glob("*.yaml")]
    printed = quietly(folder / "printed", *command, "-o", folder / "out", env=locale)
    assert b"files changed" in printed
    assert "Größe".encode() in contents(folder / "out")["docs/lib/lib.g.rst"]


@pytest.mark.parametrize("locale", LOCALES.values(), ids=LOCALES)
def test_cmake_is_given_the_bytes_of_each_path(folder, locale):
    launch = [sys.executable, ROOT / "codegen/opsmith_gen/cmake/launch.py", "--name", "lib"]
    arguments = ["--out", folder / "out", folder / "ops.yaml"]
    printed = quietly(folder / "printed", *launch, *arguments, env=locale)
    assert os.fsencode(folder / "ops.yaml") in printed
