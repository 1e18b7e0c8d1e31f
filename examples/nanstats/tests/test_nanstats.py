import warnings

import nanstats
import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

# Some are long or wide enough for vectors and for threads.
SHAPES = [(1,), (9,), (3000,), (7, 5), (70, 600), (3, 40, 11)]
DTYPES = [np.float64, np.float32, np.float16, np.int64, np.int32, np.uint8]


def arrays():
    random = np.random.default_rng(0)
    for shape in SHAPES:
        for dtype in DTYPES:
            a = random.integers(0, 9, shape).astype(dtype)
            if a.dtype.kind == "f" and a.size > 1:
                a.flat[1::3] = np.nan
            yield from (a, a.T, a[::-1][..., ::2])


def assert_agrees(found, expected):
    tolerance = 4 * np.finfo(found.dtype).eps if found.dtype.kind == "f" else 0
    assert found.shape == np.shape(expected)
    np.testing.assert_allclose(found, np.asarray(expected).astype(found.dtype), tolerance)


@pytest.fixture(autouse=True)
def _quiet_about_lines_without_numbers():
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        yield


@pytest.mark.parametrize("name", ["nansum", "nanmean", "nanmedian", "nanargmax"])
def test_a_reduction_agrees_with_numpy(name):
    for a in arrays():
        for axis in [None, *range(a.ndim)]:
            if name == "nanargmax" and np.isnan(a).all(axis).any():
                with pytest.raises(ValueError, match="NaN"):
                    nanstats.nanargmax(a, axis)
            else:
                expected = getattr(np, name)(a.astype(float), axis)
                assert_agrees(getattr(nanstats, name)(a, axis), expected)


@pytest.mark.parametrize("name", ["sum", "mean", "max"])
def test_a_moving_window_agrees_with_numpy(name):
    for a in arrays():
        for axis in range(a.ndim):
            window = min(a.shape[axis], 4)
            widths = [(window - 1 if dim == axis else 0, 0) for dim in range(a.ndim)]
            padded = np.pad(a.astype(float), widths, constant_values=np.nan)
            windows = sliding_window_view(padded, window, axis)
            for least in (1, window):
                expected = getattr(np, f"nan{name}")(windows, -1)
                expected[(~np.isnan(windows)).sum(-1) < least] = np.nan
                assert_agrees(getattr(nanstats, f"move_{name}")(a, window, least, axis), expected)


def test_an_infinity_leaves_with_its_window():
    a = [1, np.inf, -np.inf, 1, 2, 1e308, 1e308, 0, 0]
    expected = [np.nan, np.inf, np.nan, -np.inf, 1.5, 5e307, 1e308, 5e307, 0]
    np.testing.assert_array_equal(nanstats.move_mean(a, 2), expected)


def test_ranks_count_the_lesser_and_half_of_the_equal():
    random = np.random.default_rng(0)
    close = 1 + random.integers(0, 50, 300) * 1e-15
    for a in (close, random.normal(size=300), random.integers(-9, 9, 300), np.array([0.0, -0.0])):
        expected = ((a[:, None] > a).sum(1) + (a[:, None] >= a).sum(1) + 1) / 2
        np.testing.assert_array_equal(nanstats.rankdata(a), expected)
        np.testing.assert_array_equal(nanstats.rankdata(np.stack([a, a], 1), 0)[:, 1], expected)


def test_a_window_must_fit():
    for window, least in [(0, None), (3, None), (2, 3), (2, 0)]:
        with pytest.raises(ValueError, match="must be from 1 to 2"):
            nanstats.move_sum([1, 2], window, least)
    with pytest.raises(np.exceptions.AxisError):
        nanstats.move_sum([1, 2], 1, axis=1)
