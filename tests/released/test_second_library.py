"""A library that was written for 0.2.0, and must still build and run."""

import copy
import importlib
from pathlib import Path

import dask.array as da
import jax
import ml_dtypes
import numpy as np
import pytest
import torch

from support import cmake_build


@pytest.fixture(scope="module")
def second():
    built = cmake_build(Path(__file__).parent / "0.2.0", "released-second")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(built / "generated")
        return importlib.import_module("second")


def test_its_shapes_and_results(second):
    x = np.array([3.0, -1.0, 2.0])

    assert second.inner(np.stack([x, -x]), x).tolist() == [14, -14]
    assert second.square(x) == 14
    assert second.gaps([1, 4, 9]).tolist() == [3, 5]
    assert second.positive(x).tolist() == [0, 2]
    assert second.tally(np.int64([1, 1])).tolist() == [0, 2]
    assert second.tally(np.int64([1, 1]), 3).tolist() == [0, 2, 0]
    assert second.maybe(x, None).second is None
    assert [each.tolist() for each in second.maybe(x, x)] == [[1] * 3, [2] * 3]
    assert second.gather(x, out=second.gather(x)).tolist() == [6, -2, 4]
    assert second.narrow(np.array([1.5], ml_dtypes.float8_e5m2)) == 1.5
    assert second.threads(1) == 1
    with pytest.raises(ValueError, match="n is 3"):
        second.inner(x, x[1:])


def test_its_frameworks(second):
    x = np.float32([1, 2])

    assert torch.func.grad(second.square)(torch.tensor(x)).tolist() == [2, 4]
    assert jax.jit(jax.grad(second.square))(jax.numpy.array(x)).tolist() == [2, 4]
    assert second.square(da.from_array(np.stack([x, x]), (1, 2))).compute().tolist() == [5, 5]
    with torch.autocast("cpu"):
        assert second.square(torch.ones(2, dtype=torch.bfloat16)).dtype == torch.float32


def test_its_own_types(second):
    options = second.Options(side="right", sizes=[1])
    options.frame.gain = 0.5
    bag = second.Bag(options) + second.Bag.of(1)
    bag.add(2)
    bag.last += 1

    assert copy.deepcopy(bag).values.tolist() == [0.5, 0.5, 1, 3]
    assert (len(bag), second.total([bag, bag], second.Bag())) == (4, 10)
    assert second.flipped(options) is second.Side.left
    assert (second.LIMIT, second.WORDS) == (3, ("a", "b"))
    x = np.ones(2)
    assert np.shares_memory(second.held.Keeper(x).kept(), x)
