"""C, C++ and CMake that were written for a release, and must still build and run."""

import importlib
import os
import re
import shutil
import sys
from pathlib import Path

import cmake
import numpy as np
import pytest
import torch

from support import ROOT, cmake_build, run

HERE = Path(__file__).parent
FIRST = HERE / "0.1.0"
COMPILER = [os.environ.get("CXX", "c++"), "-std=c++20", "-fsyntax-only", f"-I{ROOT}/csrc/include"]

USE_BACK_END = """
import sys, opsmith
from opsmith import backends
backends.load(sys.argv[1])
x = opsmith.tensor([1.0, 2.0]).to("privateuseone")
stream, start, end = backends.Stream(x.device), backends.Event(True), backends.Event(True)
with backends.stream(stream):
    start.record(stream)
    print(x.add(x, alpha=0.5).cpu().tolist())
    end.record(stream)
end.synchronize()
print(start.elapsed_time(end))
try:
    x.sin()
except NotImplementedError as error:
    print("the frozen back end lacks it" in str(error))
"""


@pytest.fixture(scope="module")
def built():
    return cmake_build(FIRST, "released")


@pytest.fixture(scope="module")
def frozen(built, tmp_path_factory):
    """Installed as a wheel is: the package's own modules, and what CMake adds."""
    site = tmp_path_factory.mktemp("site")
    shutil.copytree(FIRST / "src/frozen", site / "frozen")
    run(f"{cmake.CMAKE_BIN_DIR}/cmake", "--install", built, "--prefix", site)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(site)
        return importlib.import_module("frozen")


def test_the_first_kernel_library_runs(frozen):
    x = np.array([[1.0, 5.0, 2.0], [7.0, 0.0, 3.0]])

    assert frozen.shift(x, 1, mode="down", out=np.empty((2, 3))).tolist() == (x - 1).tolist()
    assert frozen.blend(x, np.float16([1, 2, 3])).tolist() == (x + np.array([1, 2, 3])).tolist()
    assert frozen.rows.peak(x, -1).index.tolist() == [1, 0]
    assert np.shares_memory(frozen.first(x), x)
    assert frozen.doubled(x[0]).tolist() == [1, 5, 2] * 2
    assert frozen.count_(np.zeros(3, np.int64)).tolist() == [0, 1, 2]
    generator = frozen.Generator().manual_seed(7)
    with pytest.warns(DeprecationWarning, match="Look"):
        assert frozen.describe(x, generator, frozen.bfloat16) == ("bfloat16", 2 + 7, (3, 1))
    with pytest.raises(IndexError, match="no rows"):
        frozen.first(x[:0])
    leaf = torch.ones(2, requires_grad=True)
    frozen.shift(leaf, 1).sum().backward()
    assert leaf.grad.tolist() == [1, 1]


def test_each_type_reaches_its_kernel_and_comes_back(frozen):
    x = np.int16([[1, 2, 3]])
    assert frozen.from_nested([[1, 2], [3, 4]]) == [[1, 2], [3, 4]]
    assert frozen.from_data([x, x]).tolist() == [x.tolist()] * 2
    assert frozen.from_buffer(b"ab").tolist() == [97, 98]
    assert torch.from_dlpack(Producer(frozen.from_array(x))).tolist() == x.tolist()
    assert frozen.from_producer(torch.ones(2, 3)) == (2, 3)
    assert (frozen.halved(3.0), frozen.halved(3)) == (1.5, 3)
    assert frozen.first_of([], "é") == (None, "é", True)
    place = frozen.device("cuda:1"), frozen.sparse_bsr, frozen.channels_last
    assert frozen.placed(*place) == place
    counted = frozen.counted([x, x], 0.5, 2)
    assert (counted.tolist(), counted.dtype, counted.strides) == ([[2, 2]] * 2, np.int16, (2, 4))
    assert frozen.ones(frozen.Size([2])).tolist() == [1, 1]


class Producer:
    def __init__(self, capsule):
        self.capsule = capsule

    def __dlpack__(self, **_):
        return self.capsule

    def __dlpack_device__(self):
        return 1, 0


def test_each_error_has_its_class(frozen):
    raised = [ValueError, IndexError, RuntimeError, BufferError, MemoryError]
    thrown = [ValueError, IndexError, MemoryError, RuntimeError]
    for number, class_ in enumerate(raised + thrown):
        with pytest.raises(class_):
            frozen.fail(number)


def test_bindings_by_hand_and_guards_work(frozen):
    x = np.ones(2)
    assert np.shares_memory(frozen._C.same(x), x)
    assert (frozen._C.answer, frozen._C.use_guards()) == (42, 1.5)


def test_the_cuda_guards_compile():
    run(*COMPILER, f"-I{ROOT}/tests/cuda/emulator", FIRST / "cuda.cpp")


@pytest.mark.parametrize("header", ["old", "new"])
def test_a_back_end_for_the_first_table_runs(built, header):
    done = run(sys.executable, "-c", USE_BACK_END, built / f"lib{header}_backend.so")
    assert done.stdout.splitlines() == ["[1.5, 3.0]", "1.5", "True"]


@pytest.mark.parametrize("release", sorted(HERE.glob("[0-9]*")), ids=lambda path: path.name)
def test_the_tables_constants_and_fields_keep_their_values_and_places(release, tmp_path):
    header = (release / "include/opsmith/backend.h").read_text()
    header = re.sub(r"/\*.*?\*/", "", header, flags=re.DOTALL)
    enums = "".join(re.findall(r"^enum {.*?}", header, re.MULTILINE | re.DOTALL))
    facts = re.findall(r"OPSMITH_\w+", enums)
    for name, body in re.findall(r"typedef struct (\w+) {(.*?)\n}", header, re.DOTALL):
        for pointer, plain in re.findall(r"^  (?:\w.*?\(\*(\w+)|\S.* (\w+);)", body, re.MULTILINE):
            facts.append(f"offsetof({name}, {pointer or plain})")
    # A list of values is an array of them, so their size is part of the table too.
    facts.append("sizeof(OpsmithValue)")
    assert {"OPSMITH_TEXT", "offsetof(OpsmithBackend, run)", "offsetof(OpsmithValue, as)"} < {
        *facts
    }
    checks = "".join(f"static_assert({fact} == Old_{fact});\n" for fact in facts)
    checks = re.sub(r"Old_(offsetof|sizeof)\(", r"\1(Old_", checks)
    renamed = re.sub(r"\b(?=opsmith)", "Old_", header, flags=re.IGNORECASE)
    (tmp_path / "both.cpp").write_text(f"#include <opsmith/backend.h>\n{renamed}{checks}")
    run(*COMPILER, tmp_path / "both.cpp")
