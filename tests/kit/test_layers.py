"""Includes point down: a folder of `csrc` uses only those that come before it."""

import os
import re

import pytest

from support import ROOT

CSRC = ROOT / "csrc"
# The folders of one item are alternatives, of which neither may use the other.
ORDER = [
    ["include/opsmith/backend.h"],
    ["kit/core"],
    ["kit/bind"],
    ["kit/device"],
    ["kit/kinds"],
    ["kit/types"],
    ["kit/declared"],
    ["include"],
    ["runtime/base"],
    ["runtime/maths"],
    ["runtime/cpu", "runtime/cuda"],
    ["runtime/kernels"],
    ["runtime/dispatch"],
    ["runtime/ops"],
    ["runtime/sparse"],
    ["runtime/autograd"],
    ["runtime/module"],
]
RANKS = {folder: rank for rank, folders in enumerate(ORDER) for folder in folders}
# The generated header, and those that the back end at hand gives to portable code.
SUPPLIED = {"kernels.h", "platform.h", "map.h", "reduce.h", "offsets.h", "gemm.h", "launch.h"}
FILES = sorted(path for path in CSRC.rglob("*") if path.suffix in (".h", ".cpp", ".cu", ".inc"))


def layer_of(path):
    name = path.relative_to(CSRC).as_posix()
    return next(folder for folder in RANKS if name.startswith(folder))


def included_by(path):
    text = path.read_text()
    for name in re.findall(r'^#include (?:"(.+)"|<(opsmith/.+)>)', text, re.MULTILINE):
        name = "".join(name)
        folders = (path.parent, CSRC / "runtime", CSRC, CSRC / "include")
        found = next((f / name for f in folders if (f / name).is_file()), None)
        assert found or name in SUPPLIED, f"{path} includes {name}, which is nowhere"
        if found:
            yield CSRC / os.path.relpath(found, CSRC)


@pytest.mark.parametrize("folder", RANKS)
def test_a_folder_includes_only_from_earlier_ones(folder):
    files = [path for path in FILES if layer_of(path) == folder]
    assert files
    upward = [
        (path.name, layer_of(included))
        for path in files
        for included in included_by(path)
        if layer_of(included) != folder and RANKS[layer_of(included)] >= RANKS[folder]
    ]
    assert not upward


def test_the_core_knows_no_python():
    for path in CSRC.glob("kit/core/*"):
        assert not re.search(r"Python\.h|PyObject|\b_object\b", path.read_text()), path
