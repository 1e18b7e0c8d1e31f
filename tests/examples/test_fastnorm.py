import numpy as np
import pytest
import torch

from support import FASTNORM, LIBRARIES, assert_types, run_tests

TYPES = """
from typing import assert_type
import borrower, fastnorm, numpy as np, opsmith, torch
from numpy.typing import NDArray

def use(a: NDArray[np.float32], t: torch.Tensor, p: torch.nn.Parameter, o: opsmith.Tensor) -> None:
    assert_type(fastnorm.rms_norm(a, a, eps=0), NDArray[np.float32])
    assert_type(fastnorm.rms_norm(t, p), torch.Tensor)
    assert_type(fastnorm.rms_norm(p), torch.Tensor)
    assert_type(fastnorm.rms_norm(o), opsmith.Tensor)
    assert_type(fastnorm.minmax(a, 0).max, NDArray[np.float32])
    assert_type(fastnorm.minmax(t, 0)[0], torch.Tensor)
    assert_type(fastnorm.size(t), fastnorm.Size)
    assert_type(fastnorm.size(a, 0), int)
    assert_type(fastnorm.scale_(a, 2), NDArray[np.float32])
    assert_type(borrower.tail(a.astype(np.float64)), NDArray[np.float64])
    fastnorm.rms_norm(a.astype(np.int64))  # refused
    fastnorm.rms_norm(a, t)  # refused
    fastnorm.pad(a, 1, "wrap")  # refused
"""


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64], ids=str)
@pytest.mark.parametrize(
    "shape", [(1,), (0, 4), (3, 0), (5, 37), (2, 3, 5000), (300, 257)], ids=str
)
def test_rms_norm_agrees_with_torch(fastnorm, random, dtype, shape):
    x, weight = (torch.from_numpy(random.normal(size=s)).to(dtype) for s in (shape, shape[-1:]))
    for factors in (weight, None):
        expected = torch.nn.functional.rms_norm(x, shape[-1:], factors, eps=1e-6)
        torch.testing.assert_close(fastnorm.rms_norm(x, factors), expected)


def test_size_takes_a_tensor_that_requires_grad(fastnorm):
    x = torch.ones(2, 3, requires_grad=True)
    assert (repr(fastnorm.size(x)), fastnorm.size(x, dim=-1)) == ("fastnorm.Size([2, 3])", 3)


def test_the_examples_own_tests_pass(fastnorm):
    options = ["-c", FASTNORM / "pyproject.toml", FASTNORM / "tests"]
    assert set(run_tests(*options, env={"PYTHONPATH": LIBRARIES}).values()) == {"PASSED"}


def test_both_checkers_give_back_the_kind_and_the_dtype(fastnorm, borrower, owner, tmp_path):
    assert_types(TYPES, tmp_path, *(LIBRARIES / name for name in ("fastnorm", "borrower", "owner")))
