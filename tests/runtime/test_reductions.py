import math
import sys

import numpy as np
import pytest
import torch
from hypothesis import assume, given
from hypothesis import strategies as st

import opsmith
from peers import (
    ALL,
    COMPLEX,
    FLOATS,
    INTEGERS,
    ORDERED,
    agree,
    assert_same,
    dim_lists,
    dims_of,
    evaluate,
    ours,
    seeded,
    shapes,
    tensors,
    values,
)
from support import run

WIDE = ["float32", "float64", *COMPLEX]
CLOSE = {"rtol": 1e-4, "atol": 1e-3}


@pytest.mark.parametrize(
    ("name", "dtypes"),
    [
        ("sum", [*WIDE, *INTEGERS, "bool"]),
        ("mean", WIDE),
        ("amax", ORDERED),
        ("amin", ORDERED),
        ("any", ALL),
        ("all", ALL),
        ("logsumexp", WIDE[:2]),
    ],
)
@seeded
@given(data=st.data(), keepdim=st.booleans())
def test_reductions_over_several_dimensions(name, dtypes, data, keepdim):
    tensor = data.draw(tensors(dtypes))
    dims = data.draw(dim_lists(tensor, min_size=name == "logsumexp"))
    close = CLOSE if tensor.is_floating_point() or tensor.is_complex() else {}
    is_same_shape = name in ("any", "all") and not dims
    agree(name, tensor, dims, keepdim, may_refuse=True, strides=not is_same_shape, **close)
    if name != "logsumexp":
        agree(name, tensor, may_refuse=True, **close)


@pytest.mark.parametrize("name", ["max", "min", "argmax", "argmin"])
@seeded
@given(data=st.data(), keepdim=st.booleans())
def test_extremes_give_the_first_place(name, data, keepdim):
    tensor = data.draw(tensors([*FLOATS, *INTEGERS]))
    agree(name, tensor, may_refuse=True, exact=True)
    agree(name, tensor, data.draw(dims_of(tensor)), keepdim, may_refuse=True, exact=True)


@seeded
@given(st.data(), st.booleans())
def test_prod_agrees_with_torch(data, keepdim):
    tensor = data.draw(tensors(["float64", "complex128", *INTEGERS, "bool"]))
    agree("prod", tensor, data.draw(dims_of(tensor)), keepdim)


@pytest.mark.parametrize("keepdim", [False, True])
@pytest.mark.parametrize("dims", [None, (0, 2), (-1, 1), (0, 1, 2)], ids=str)
def test_a_product_over_several_dimensions_agrees_with_numpy(dims, keepdim):
    array = np.random.default_rng(0).choice([-2, -1, 1, 2, 3], (2, 3, 4))
    result = opsmith.from_numpy(array).prod(dims, keepdim)
    np.testing.assert_array_equal(result.numpy(), array.prod(dims, keepdims=keepdim), strict=True)


@pytest.mark.parametrize("name", ["var", "std"])
@seeded
@given(data=st.data(), flag=st.booleans(), correction=st.sampled_from([None, 0, 2.5]))
def test_spreads_take_every_form_of_torch(name, data, flag, correction):
    tensor = data.draw(tensors(WIDE, special=False))
    dims = data.draw(dim_lists(tensor, min_size=1))
    agree(name, tensor, dims, keywords={"correction": correction, "keepdim": flag})
    agree(name, tensor, dims, flag, True)
    agree(name, tensor, dims[0])
    agree(name, tensor, flag)
    agree(name, tensor, keywords={"unbiased": flag})


@seeded
@given(
    st.data(),
    st.sampled_from([2, "fro", None, 1, 0, 3, 0.5, -1, math.inf, -math.inf]),
    st.booleans(),
)
def test_norms_agree_with_torch(data, p, keepdim):
    tensor = data.draw(tensors(WIDE, data.draw(shapes(1, empty=False)), special=False))
    agree("norm", tensor, p, **CLOSE)
    agree("norm", tensor, p, data.draw(dim_lists(tensor, min_size=1))[:2], keepdim, **CLOSE)


@pytest.mark.parametrize(
    ("name", "dtypes"),
    [
        ("cumsum", [*WIDE, *INTEGERS, "bool"]),
        ("softmax", FLOATS),
        ("log_softmax", FLOATS),
        ("cumprod", [*WIDE, *INTEGERS, "bool"]),
    ],
)
@seeded
@given(data=st.data())
def test_operators_along_rows(name, dtypes, data):
    tensor = data.draw(tensors(dtypes))
    dim = data.draw(dims_of(tensor))
    agree(name, tensor, dim)
    agree(name, tensor.real, dim, keywords={"dtype": torch.float64})


@seeded
@given(st.data(), st.booleans())
def test_sorts_are_stable(data, descending):
    tensor = data.draw(tensors(ORDERED))
    keywords = {"dim": data.draw(dims_of(tensor)), "descending": descending, "stable": True}
    agree("sort", tensor, keywords=keywords, exact=True)
    agree("argsort", tensor, keywords=keywords)


@seeded
@given(st.data(), st.booleans())
def test_topk_is_the_start_of_a_sort(data, largest):
    tensor = data.draw(tensors([*FLOATS, *INTEGERS], data.draw(shapes(1))))
    dim = data.draw(dims_of(tensor))
    k = data.draw(st.integers(0, tensor.size(dim)))
    agree(lambda m, t: m.topk(t, k, dim, largest).values, tensor, exact=True)
    order = tensor.argsort(dim=dim, descending=largest, stable=True).narrow(dim, 0, k).contiguous()
    agree(lambda m, t: order if m is torch else t.topk(k, dim, largest).indices, tensor)


@pytest.mark.parametrize("largest", [True, False])
@pytest.mark.parametrize("dtype", [*FLOATS, *INTEGERS])
def test_a_few_of_long_rows_are_the_start_of_a_sort(dtype, largest):
    drawn = values((3, 2000, 2), dtype, 0, 0.001)
    for tensor in (drawn, drawn.sort(1).values, drawn.sort(1, descending=True).values):
        expected = tensor.sort(dim=1, descending=largest, stable=True)
        for k in (1, 7, 125):
            found = ours(tensor).topk(k, 1, largest)
            assert_same(found, [each[:, :k] for each in expected], strides=False, exact=True)


@pytest.mark.parametrize("dtype", ["int8", "float16"])
def test_topk_takes_memory_in_proportion_to_k(dtype):
    program = f"""if True:
        import resource, opsmith
        t = opsmith.arange(6).to(opsmith.{dtype}).view(2, 1, 3).expand(2, 2**24, 3)
        peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        before, (found, indices) = peak(), t.topk(2, 1)
        assert (found.tolist(), indices.tolist()) == (t[:, :2].tolist(), [[[0] * 3, [1] * 3]] * 2)
        print(peak() - before)
    """
    assert int(run(sys.executable, "-c", program).stdout) < 10_000  # KiB


@pytest.mark.parametrize("dtype", ["float32", "float64", "int16", "uint64", "uint32", "bool"])
@pytest.mark.parametrize(
    "shape", [(300_001,), (700, 513), (3, 90_000), (90_000, 3), (40, 50, 60), (9, 5000)], ids=str
)
def test_large_reductions_agree_with_numpy(dtype, shape):
    whole = np.random.default_rng(0).integers(-50, 50, shape).astype(dtype)
    for array in (whole, whole.T, whole[::-1], whole[..., ::2]):
        t = opsmith.from_numpy(array)
        for dim in (None, *range(array.ndim)):
            for name in ("sum", "amax", "argmax", "argmin", "any"):
                expected = getattr(np, name)(array, dim)
                np.testing.assert_array_equal(
                    getattr(t, name)(dim).numpy().astype(expected.dtype), expected
                )
        np.testing.assert_array_equal(t.argsort().numpy(), array.argsort(kind="stable"))


@pytest.mark.parametrize("dtype", [opsmith.float32, opsmith.float64], ids=str)
@pytest.mark.parametrize("shape", [(2**24 + 7, 1), (2**20, 16), (2**22, 3)], ids=str)
def test_long_sums_stay_accurate(dtype, shape):
    t = opsmith.full(shape, 0.1, dtype=dtype)
    exact = np.array(0.1, dtype.name).item() * shape[0]
    for total in (
        t.sum(0)[0],
        t.T.contiguous().sum(1)[0],
        t[:, 0].cumsum(0)[-1],
        t.mean(0)[0] * shape[0],
    ):
        assert abs(total.item() - exact) <= 4 * np.finfo(dtype.name).eps * exact


def test_half_precision_adds_up_in_a_wider_type():
    assert opsmith.ones(4096, 8, dtype=opsmith.bfloat16).sum(0).tolist() == [4096] * 8
    assert opsmith.full((100_000,), 1000, dtype=opsmith.float16).mean().item() == 1000


def test_a_variance_survives_a_large_mean():
    assert (opsmith.arange(4.0, dtype=opsmith.float64) + 1e12).var().item() == pytest.approx(5 / 3)


@pytest.mark.parametrize("dtype", [opsmith.float64, opsmith.float32])
@pytest.mark.parametrize("shape", [(1500, 700), (150, 4500), (300, 600)])
@pytest.mark.parametrize("step", [1, 2])
def test_a_sum_does_not_depend_on_the_threads(dtype, shape, step):
    t, before = opsmith.randn(shape, dtype=dtype)[:, ::step], opsmith.get_num_threads()
    found = []
    for threads in (1, 5, before):
        opsmith.set_num_threads(threads)
        found.append([t.sum().tolist(), t.sum(0).tolist(), t.sum(1).tolist()])
    assert found[0] == found[1] == found[2]


@seeded
@given(
    tensors(["float32", "int32"], special=False),
    st.sampled_from([torch.float64, torch.int8, torch.bool]),
)
def test_dtype_converts_the_elements_first(tensor, dtype):
    assume(tensor.ndim)
    agree("sum", tensor, 0, keywords={"dtype": dtype})


def test_out_takes_a_tuple_for_two_results():
    out = opsmith.empty(2), opsmith.empty(4, dtype=opsmith.int64)[::2]
    result = opsmith.max(opsmith.tensor([[1.0, 5], [4, 2]]), 0, out=out)
    assert result.values is out[0]
    assert (out[0].tolist(), out[1].tolist()) == ([4, 5], [1, 0])


@pytest.mark.parametrize(
    ("source", "error", "cause"),
    [
        ("ones(0).max()", IndexError, "is empty"),
        ("ones(2).sum(1)", IndexError, "dimension 1 is out of range"),
        ("ones(2).softmax(1)", IndexError, "dimension 1 is out of range"),
        ("ones(2).sum((0, -1))", ValueError, "given twice"),
        ("arange(2).mean()", ValueError, "dtype int64 is not among"),
        ("ones(2).topk(3)", ValueError, "'k' is 3"),
        ("max(ones(2), 0, out=ones(2))", TypeError, "out"),
    ],
)
def test_bad_reductions_are_refused(source, error, cause):
    with pytest.raises(error, match=cause):
        evaluate(source)
