import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import opsmith
from peers import NUMBERS, agree, broadcast_to, evaluate, seeded, shapes, tensors, values

lengths = st.sampled_from([3, 2, 1, 0, 20, 67])
dtypes = st.sampled_from(NUMBERS)


def close(dtype):
    return {"rtol": 0.05, "atol": 1} if "float16" in dtype else {"rtol": 1e-4, "atol": 1e-3}


def factor(data, dtype, *shape):
    return data.draw(tensors(dtype, shape, special=False))


@pytest.mark.parametrize("vectors", ["", "a", "b", "ab"])
@seeded
@given(st.data(), dtypes, lengths, lengths, lengths)
def test_matmul_broadcasts_batches(vectors, data, dtype, n, k, m):
    batch = tuple(min(size, 3) for size in data.draw(shapes(0, 2)))
    a = factor(data, dtype, *([k] if "a" in vectors else [*data.draw(broadcast_to(batch)), n, k]))
    b = factor(data, dtype, *([k] if "b" in vectors else [*data.draw(broadcast_to(batch)), k, m]))
    agree(lambda _, a, b: a @ b, a, b, **close(dtype))


@seeded
@given(st.data(), dtypes, lengths, lengths, lengths)
def test_the_products_of_fixed_ranks(data, dtype, n, k, m):
    a, b, v = factor(data, dtype, n, k), factor(data, dtype, k, m), factor(data, dtype, k)
    agree("mm", a, b, **close(dtype))
    agree("mv", a, v, **close(dtype))
    agree("dot", v, v, **close(dtype))
    agree("outer", v, factor(data, dtype, m), **close(dtype))
    agree("bmm", factor(data, dtype, 2, n, k), b.expand(2, k, m), **close(dtype))
    bias = factor(data, dtype, *data.draw(broadcast_to((n, m))))
    agree("addmm", bias, a, b, keywords={"beta": 2, "alpha": 3}, **close(dtype))


@pytest.mark.parametrize(
    "shape", [(301, 200, 99), (5, 300, 1000), (2000, 900, 1), (1, 900, 2000)], ids=str
)
def test_large_products_are_shared_out(shape):
    n, k, m = shape
    a, b = values((n, k), "float64", 0, False), values((m, k), "float64", 1, False).T
    agree("matmul", a, b)
    agree(
        lambda module, a, b, out: module.matmul(a, b, out=out),
        a,
        b,
        torch.empty(m, n, dtype=torch.float64).T,
    )


@pytest.mark.parametrize("shape", [(37, 1100, 45), (16, 513, 1300), (301, 200, 99)], ids=str)
def test_deep_and_wide_products_of_float32_are_exact_for_whole_numbers(shape):
    n, k, m = shape
    sizes = [(n, m), (n, k), (k, m)]
    bias, a, b = (values(size, "int8", seed, False).float() for seed, size in enumerate(sizes))
    for right in (b, b.T.contiguous().T):
        agree("matmul", a, right, exact=True)
        agree("addmm", bias, a, right, keywords={"beta": 2, "alpha": 3}, exact=True)


def test_a_target_may_be_a_factor_and_is_not_read_without_beta():
    array = np.arange(9.0).reshape(3, 3)
    t = opsmith.tensor(array)
    np.testing.assert_array_equal(t.addmm_(t, t).numpy(), array + array @ array)
    unset = opsmith.full((1, 1), np.nan)
    assert opsmith.addmm(unset, opsmith.ones(1, 2), opsmith.ones(2, 1), beta=0).item() == 2
    assert opsmith.mv(opsmith.ones(1, 2), opsmith.ones(2), out=unset[0]).item() == 2
    reverse = opsmith.from_numpy(array[::-1, ::-1])
    np.testing.assert_array_equal((reverse @ reverse).numpy(), (array @ array)[::-1, ::-1])


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("ones(2, 3) @ ones(2, 3)", r"\[2, 3\] and \[2, 3\] cannot be multiplied"),
        ("ones(2) @ ones(2, dtype=float64)", "float32 and float64"),
        ("ones(2, 1, 1) @ ones(3, 1, 1)", "do not broadcast"),
        ("mm(ones(2), ones(2, 2))", r"'input': the shape must be \[m, k\]"),
        ("addmm(ones(3), ones(2, 2), ones(2, 2))", "does not broadcast"),
    ],
)
def test_factors_that_do_not_fit_are_refused(source, cause):
    with pytest.raises(ValueError, match=cause):
        evaluate(source)
