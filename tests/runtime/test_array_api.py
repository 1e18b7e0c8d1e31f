"""`opsmith.array_api` gives what NumPy's namespace does, and serves other libraries."""

import sys

import einops.array_api
import numpy as np
import pytest

import opsmith
from opsmith import array_api as xp
from support import run

ARRAYS = {
    "x": np.array([[0.25, -0.5, 0.75], [0.0, 0.5, 0.25]], np.float32),
    "d": np.array(0.1),
    "i": np.array([2, 0, -1], np.int8),
    "u": np.array([3, 1, 3], np.uint16),
    "z": np.array([3 + 4j, 0.5 - 2.5j]),
    "s": np.array([np.inf, -np.inf, np.nan, -0.0, 1.0]),
}
UNARY = """
    abs acos acosh asin asinh atan atanh ceil conj cos cosh exp expm1 floor isfinite isinf isnan
    log log10 log1p log2 negative positive real reciprocal round sign signbit sin sinh sqrt
    square tan tanh trunc
"""
BINARY = """
    add atan2 copysign divide equal floor_divide greater greater_equal hypot less less_equal
    logaddexp maximum minimum multiply nextafter not_equal pow remainder subtract
"""
AXES = [None, 0, (), (1, 0)]
CALLS = [
    *(f"xp.{name}(x), xp.{name}(s)" for name in UNARY.split()),
    # Unlike in PyTorch, an operand without dimensions has its say in the dtype.
    *(f"xp.{name}(x, d), xp.{name}(2, x)" for name in BINARY.split()),
    *(f"xp.bitwise_{name}(u, u)" for name in ("and", "or", "xor", "left_shift", "right_shift")),
    *(f"xp.logical_{name}(x > 0, i > 0)" for name in ("and", "or", "xor")),
    *(
        f"*[xp.{name}(x, axis=axis, keepdims=k) for axis in AXES for k in (False, True)]"
        for name in ("sum", "prod", "max", "min", "mean", "var", "std", "all", "any")
    ),
    "xp.sign(z), xp.round(z), xp.imag(z), xp.bitwise_invert(i), xp.logical_not(x > 0),",
    "xp.add(i, u),",
    "xp.sum(u), xp.sum(i), xp.count_nonzero(x, axis=1, keepdims=True), xp.argmax(x),",
    "xp.argmin(x, axis=0),",
    "xp.cumulative_sum(u, include_initial=True), xp.cumulative_prod(x, axis=1), xp.diff(x, axis=0)",
    "xp.arange(3), xp.arange(5, 1), xp.eye(2, 3, k=1, dtype=xp.int8), xp.full((2,), 7)",
    "xp.linspace(0, 1, 4, endpoint=False, dtype=xp.float64), xp.ones(2, dtype=xp.bool),",
    "xp.zeros_like(u),",
    "xp.tril(x), xp.triu(x, k=1), xp.astype(x * 9, xp.int16), xp.clip(x, 0, 0.5), xp.clip(i)",
    "*xp.meshgrid(i, i[:2]), *xp.broadcast_arrays(x, i), *xp.unstack(x), *xp.nonzero(x)",
    "xp.take(x, i, axis=1), xp.take_along_axis(x, i[None]), xp.where(x > 0, x, d), xp.flip(x)",
    "xp.concat([x, x], axis=None), xp.stack([i, u], axis=1), xp.expand_dims(x, axis=(0, -1))",
    "xp.moveaxis(x, 0, 1), xp.permute_dims(x, (1, 0)), xp.matrix_transpose(x), xp.tile(i, (2, 2))",
    "xp.repeat(x, 2, axis=0), xp.reshape(x, (-1,)), xp.roll(x, 1, axis=(0, 1)),",
    "xp.squeeze(x[:1], 0),",
    "xp.matmul(x, i), xp.tensordot(x, x, axes=([0], [0])), xp.vecdot(z, z), xp.isin(i, u - 1)",
    "xp.sort(s), xp.argsort(u, stable=True), xp.searchsorted(xp.sort(s), s, side='right')",
    "*xp.unique_all(u), *xp.unique_counts(u), *xp.unique_inverse(u), xp.unique_values(i[:1])",
    "xp.can_cast(xp.uint8, xp.int8), xp.can_cast(u, xp.int32),",
    "xp.isdtype(xp.int8, ('bool', 'integral')),",
    "xp.result_type(x, d) == xp.float64, xp.finfo(z.dtype).eps, xp.iinfo(xp.uint64).max, xp.nan,",
]


@pytest.mark.parametrize("call", CALLS)
def test_a_call_gives_numpys_values_and_dtypes(call):
    with np.errstate(all="ignore"):
        expected = eval(f"[{call}]", {"xp": np, "AXES": AXES, **ARRAYS})
    results = eval(
        f"[{call}]",
        {"xp": xp, "AXES": AXES} | {name: xp.asarray(each) for name, each in ARRAYS.items()},
    )
    for result, wanted in zip(results, expected, strict=True):
        np.testing.assert_allclose(np.asarray(result), np.asarray(wanted), rtol=1e-6, strict=True)


def test_the_namespace_tells_of_itself():
    info, tensor = xp.__array_namespace_info__(), opsmith.ones(1)
    assert tensor.__array_namespace__(api_version="2023.12") is xp
    assert tensor.to_device(info.default_device()) is tensor
    assert info.dtypes().keys() == np.__array_namespace_info__().dtypes().keys()
    assert info.default_dtypes()["real floating"] is xp.asarray(1.0).dtype
    with pytest.raises(ValueError, match="2025"):
        tensor.__array_namespace__(api_version="1")


def test_a_gradient_passes_through_the_standards_functions():
    x = opsmith.tensor([1.0, 2.0], requires_grad=True)
    xp.sum(xp.multiply(xp.flip(x), xp.asarray([3, 5]))).backward()
    assert x.grad.tolist() == [5, 3]


def test_einops_takes_tensors():
    pattern, x = "(a b) c -> c a", np.arange(12.0).reshape(4, 3)
    result = einops.array_api.reduce(xp.asarray(x), pattern, "max", b=2)
    assert result.tolist() == einops.reduce(x, pattern, "max", b=2).tolist()


def test_scipy_computes_in_the_namespace():
    program = """if True:
        import numpy as np, opsmith, scipy.special, scipy.stats
        x = np.array([[1.0, 2.0, 4.0], [0.5, 3.0, 9.0]])
        for function in (scipy.special.softmax, scipy.stats.zscore, scipy.stats.skew):
            result = function(opsmith.asarray(x))
            assert type(result) is opsmith.Tensor
            np.testing.assert_allclose(result, function(x), atol=1e-12)
    """
    run(sys.executable, "-c", program, env={"SCIPY_ARRAY_API": 1})
