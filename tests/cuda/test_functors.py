"""Runs the functors on the host as nvcc compiles them, with CUDA's own maths headers."""

import ctypes
import shutil
from pathlib import Path

import numpy as np
import pytest

from hard_numbers import BINARY, COMPLEX, UNARY, assert_close, on_cpu, operands
from support import cmake_build

pytestmark = pytest.mark.skipif(not shutil.which("nvcc"), reason="there is no nvcc")

ONLY_REAL = ["erf", "atan2", "remainder", "floor_divide", "hypot", "logaddexp", "nextafter"]
CASES = [
    *((name, dtype) for name in UNARY + BINARY for dtype in COMPLEX),
    *((name, dtype) for name in UNARY + BINARY + ONLY_REAL for dtype in ("float32", "float64")),
]


@pytest.fixture(scope="module")
def with_cudas_maths():
    folder = cmake_build(Path(__file__).with_name("functors"), "functors")
    library = ctypes.CDLL(str(folder / "libfunctors.so"))

    def apply(name, arrays):
        first, last = arrays[0], arrays[-1]
        result = np.empty(len(first), first.real.dtype if name == "abs" else first.dtype)
        loop = getattr(library, f"{name}_{first.dtype}")
        loop(ctypes.c_int64(len(first)), result.ctypes, first.ctypes, last.ctypes)
        return result

    return apply


@pytest.mark.parametrize(("name", "dtype"), CASES)
def test_functors_give_the_values_of_the_cpu(with_cudas_maths, name, dtype):
    arrays = operands(name, dtype)
    assert_close(with_cudas_maths(name, arrays), on_cpu(name, arrays), arrays)


@pytest.mark.parametrize(("name", "z"), [("tan", 1.5707), ("tanh", 1.5707j), ("atan", 1e-8j)])
def test_poles_and_small_arguments_agree_with_numpy(with_cudas_maths, name, z):
    array = np.array([z], np.complex64)
    expected = getattr(np, name)(array.astype(np.complex128))
    np.testing.assert_allclose(with_cudas_maths(name, [array]), expected, rtol=1e-6)
