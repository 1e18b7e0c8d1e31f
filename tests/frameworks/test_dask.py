"""Dask's arrays give lazy ones."""

import dask
import dask.array as da
import numpy as np
import pytest
import xarray

from support import LIBRARIES, dask_workers

X = np.random.default_rng(0).normal(size=(6, 4, 3))


def test_a_result_is_known_before_anything_is_computed(fastnorm, roamer):
    x, weight = da.from_array(X, (2, 3, 3)), da.arange(3.0)
    roamer.calls()
    with dask.config.set(scheduler=lambda *_, **__: pytest.fail("it was computed")):
        padded = fastnorm.pad(fastnorm.rms_norm(x, weight), 2)
        products = roamer.dot(x, x[0].rechunk((1, 3)))
        assert fastnorm.size(padded) == (6, 4, 7)
    assert (padded.dtype, padded.chunks) == ("float64", ((2, 2, 2), (3, 1), (7,)))
    assert (products.chunks, roamer.calls()) == (((2, 2, 2), (1, 1, 1, 1)), 0)
    np.testing.assert_equal(padded.compute(), fastnorm.pad(fastnorm.rms_norm(X, np.arange(3.0)), 2))
    np.testing.assert_equal(products.compute(), roamer.dot(X, X[0]))
    assert roamer.dot(weight, weight).compute() == 5


def test_an_operator_without_a_batch_takes_whole_arrays(fastnorm, roamer):
    found = fastnorm.minmax(da.from_array(X), 1)
    assert (type(found), found.min.shape) == (fastnorm.MinmaxResult, (6, 3))
    np.testing.assert_equal(dask.compute(*found), (X.min(1), X.max(1)))
    total, count = roamer.total([da.ones(2, dtype="float32"), da.ones(3, dtype="float32")])
    assert (total.compute(), count) == (6, None)


def test_a_batch_may_have_unknown_chunks(fastnorm):
    x = da.from_array(X[:, 0], (2, 3))
    kept = x[x[:, 0] > 0]
    np.testing.assert_equal(fastnorm.rms_norm(kept).compute(), fastnorm.rms_norm(kept.compute()))
    for call in (fastnorm.size, lambda x: fastnorm.rms_norm(x[:1][x[:1, 0] > 0].T)):
        with pytest.raises(ValueError, match="compute_chunk_sizes"):
            call(kept if call is fastnorm.size else x)


def test_what_dask_cannot_do_is_refused_with_the_remedy(fastnorm, roamer):
    x = da.from_array(X.astype("float32"), (2, 4, 2))
    with pytest.raises(ValueError, match=r"'x': .* dimension 2 at once, .* \.rechunk\(\{2: -1\}\)"):
        fastnorm.rms_norm(x)
    with pytest.raises(ValueError, match=r"\.rechunk\(\{0: -1, 2: -1\}\)"):
        fastnorm.minmax(x, 1)
    with pytest.raises(ValueError, match=r"must be \[n\], but is \[2\]"):
        fastnorm.rms_norm(x.rechunk({2: -1}), da.ones(2, dtype="float32"))
    with pytest.raises(TypeError, match="cannot take Dask's arrays, since it writes"):
        fastnorm.scale_(x, 2)
    with pytest.raises(ValueError, match="does not have yet"):
        roamer.first(x)


def test_workers_in_other_processes_run_the_kernel(fastnorm, roamer, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(LIBRARIES))
    arguments = 1, "text", [2], None, "left", roamer.Knobs(gain=3)
    with dask_workers():
        found = fastnorm.rms_norm(da.from_array(X, (1, 2, 3)), eps=0.5).compute()
        echoed = roamer.echo(da.ones(1, dtype="float32"), *arguments).compute()
    np.testing.assert_equal(found, fastnorm.rms_norm(X, eps=0.5))
    np.testing.assert_equal(echoed, roamer.echo(np.ones(1, "float32"), *arguments))


def test_xarray_applies_a_function_as_the_manual_shows(fastnorm):
    data = xarray.DataArray(X, dims=["time", "place", "band"]).chunk(time=2)
    found = xarray.apply_ufunc(
        fastnorm.rms_norm,
        data,
        input_core_dims=[["band"]],
        output_core_dims=[["band"]],
        dask="allowed",
    )
    assert found.chunks == data.chunks
    np.testing.assert_equal(found.values, fastnorm.rms_norm(X))
