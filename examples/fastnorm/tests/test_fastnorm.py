import inspect
import pickle
from concurrent.futures import ThreadPoolExecutor

import fastnorm
import numpy as np
import pytest


@pytest.fixture
def random():
    return np.random.default_rng(0)


def test_rms_norm_follows_its_formula():
    x, weight = np.arange(6.0).reshape(2, 3), np.array([1.0, 2.0, 3.0])

    expected = x / np.sqrt((x**2).mean(-1, keepdims=True) + 1e-6) * weight

    np.testing.assert_allclose(fastnorm.rms_norm(x, weight), expected)


def test_an_empty_array_costs_nothing_however_many_rows_it_has():
    assert fastnorm.rms_norm(np.ones((2**50, 0))).shape == (2**50, 0)


def test_rms_norm_does_not_depend_on_strides(random):
    x = random.normal(size=(70, 90)).astype(np.float32)
    np.testing.assert_array_equal(
        fastnorm.rms_norm(x.T), fastnorm.rms_norm(x.T.copy()), strict=True
    )


@pytest.mark.parametrize("keepdim", [False, True])
@pytest.mark.parametrize("dim", [0, 1, -1])
def test_minmax_agrees_with_numpy(random, dim, keepdim):
    x = random.normal(size=(4, 1, 6))[::-1, :, ::2]
    x[1, 0, 1] = np.nan
    result = fastnorm.minmax(x, dim, keepdim)
    np.testing.assert_array_equal(result.min, x.min(dim, keepdims=keepdim), strict=True)
    np.testing.assert_array_equal(result.max, x.max(dim, keepdims=keepdim), strict=True)


@pytest.mark.parametrize("mode", ["constant", "edge"])
@pytest.mark.parametrize("width", [0, 3])
def test_pad_agrees_with_numpy(random, mode, width):
    x = random.normal(size=(2, 3)).T
    expected = np.pad(x, [(0, 0), (width, width)], mode)
    np.testing.assert_array_equal(fastnorm.pad(x, width, mode), expected, strict=True)


def test_scale_changes_its_argument_and_returns_it():
    x = np.ones((2, 3))
    column = x[:, 1]
    assert fastnorm.scale_(column, 2) is column
    assert (x.tolist(), x.dtype) == ([[1, 2, 1]] * 2, np.float64)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (
            "rms_norm(np.ones((2, 3)), np.ones(2))",
            ValueError,
            "argument 'weight': the shape must be",
        ),
        ("rms_norm(np.ones(()))", ValueError, "argument 'x': the shape must be"),
        ("minmax(np.ones((2, 0)), 1)", ValueError, "dimension 1 is empty"),
        ("minmax(np.ones(2), 1)", IndexError, "dimension 1 is out of range"),
        ("pad(np.ones(4), -1)", ValueError, "width must not be negative"),
        ("pad(np.ones(0), 1, 'edge')", ValueError, "an empty row has no edge"),
        ("pad(np.ones(1), 2**62)", ValueError, "a length of the result does not fit"),
    ],
)
def test_bad_shapes_are_errors(call, error, cause):
    with pytest.raises(error, match=rf"^{call.split('(')[0]}\(\): {cause}"):
        eval(call, vars(fastnorm) | {"np": np})


def test_the_signatures_are_the_declared_ones():
    names = ["rms_norm", "size", "minmax", "pad", "scale_"]
    assert [str(inspect.signature(getattr(fastnorm, name))) for name in names] == [
        "(x, weight=None, *, eps=1e-06)",
        "(x, dim=None)",
        "(x, dim, keepdim=False)",
        "(x, width, mode='constant')",
        "(x, factor)",
    ]


def test_large_arrays_give_the_same_rows_as_small_ones_on_any_thread(random):
    x = random.normal(size=(2000, 300)).astype(np.float32)
    expected = np.stack([fastnorm.rms_norm(row) for row in x])
    with ThreadPoolExecutor(4) as pool:
        for result in pool.map(fastnorm.rms_norm, [x] * 8):
            np.testing.assert_array_equal(result, expected, strict=True)


def test_results_that_are_tuples_hash_and_pickle_as_tuples_do():
    size, both = fastnorm.size(np.zeros((2, 3))), fastnorm.minmax(np.arange(3.0), 0)
    assert {(2, 3): "found"}[size] == "found"
    for result in (size, both):
        copy = pickle.loads(pickle.dumps(result))
        assert (type(copy), copy) == (type(result), result)


def test_wrong_arguments_are_named():
    x = np.ones(2)
    with pytest.raises(TypeError, match=r"'width' must be int, not numpy\.float64"):
        fastnorm.pad(x, x[0])
    with pytest.raises(ValueError, match="'width' does not fit in 64 bits"):
        fastnorm.pad(x, 2**63)
    with pytest.raises(ValueError, match="int64"):
        fastnorm.rms_norm(x.astype(np.int64))
    assert fastnorm.pad(**{"".join("width"): 1, "x": x}).tolist() == [0, 1, 1, 0]
