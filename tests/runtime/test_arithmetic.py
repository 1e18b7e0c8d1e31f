import itertools

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import mutually_broadcastable_shapes

import opsmith
from opsmith_gen.typetable.dtypes import promoted
from peers import evaluate, ours

NAMES = [d.name for d in opsmith.dtype if d.name not in ("uint16", "uint32", "uint64")]
TENSORS = [torch.full(s, 3).to(getattr(torch, name)) for name in NAMES for s in [(), (2,)]]


@pytest.mark.filterwarnings("ignore:ComplexHalf")
@pytest.mark.parametrize("name", ["add", "mul"])
def test_dtypes_promote_as_in_torch(name):
    for a, b in itertools.product(TENSORS, [*TENSORS, True, 2, 2.5, 2j]):
        expected = getattr(torch, name)(a, b)
        if expected.dtype == torch.complex32:  # The runtime has no such dtype.
            expected = expected.to(torch.complex64)
        result = torch.from_dlpack(getattr(opsmith, name)(ours(a), ours(b)))
        torch.testing.assert_close(result, expected, rtol=0, atol=0)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(mutually_broadcastable_shapes(num_shapes=2, min_side=0, max_side=40, max_dims=3), st.data())
def test_any_strides_broadcast_as_in_numpy(shapes, data):
    def strided(shape, dtype):
        order = data.draw(st.permutations(range(len(shape))))
        whole = np.arange(2 ** len(shape) * np.prod(shape, dtype=int), dtype=dtype) % 1000
        whole = whole.reshape([2 * shape[dim] for dim in order]).transpose(np.argsort(order))
        steps = [data.draw(st.sampled_from([slice(n), slice(None, None, -2)])) for n in shape]
        return whole[(*steps, ...)]

    a = strided(shapes.input_shapes[0], np.float64)
    b = strided(shapes.input_shapes[1], data.draw(st.sampled_from([np.float64, np.int32])))
    result = opsmith.add(opsmith.from_numpy(a), opsmith.from_numpy(b), alpha=3)
    np.testing.assert_array_equal(result.numpy(), a + 3 * b, strict=True)


def test_a_large_transposed_operand_is_split_among_threads():
    a = np.random.default_rng(0).random((701, 701))
    t = opsmith.from_numpy(a)
    np.testing.assert_array_equal((t * t.transpose(0, 1)).numpy(), a * a.T)


def test_numbers_work_on_either_side():
    t = opsmith.Tensor([1, 2])
    results = [t + 2, 2 + t, np.float32(2) + t, t * np.int8(2), np.float64(2) * t]
    assert [type(result) for result in results] == [opsmith.Tensor] * 5
    assert [result.tolist() for result in results] == [[3, 4]] * 3 + [[2, 4]] * 2


def test_in_place_forms_write_through_views_and_keep_the_dtype():
    base = opsmith.Tensor([[1, 2], [3, 4]])
    view = base.transpose(0, 1)
    view += base
    assert view.mul_(opsmith.Tensor([2], dtype=opsmith.float64)) is view
    assert (base.tolist(), view.dtype) == ([[4, 10], [10, 16]], opsmith.float32)


def test_integers_wrap_around():
    t = opsmith.Tensor([2**63 - 1], dtype=opsmith.int64)
    assert (t + 1).tolist() == [-(2**63)]
    assert (opsmith.Tensor([65535], dtype=opsmith.uint16) * 65535).tolist() == [1]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("ones(2) + ones(3)", r"the shapes \[2\] and \[3\] do not broadcast"),
        ("ones(2).add_(ones(2, 2))", r"'self' has the shape \[2\]"),
        (
            "ones(2, dtype=int32).mul_(0.5)",
            "'self' has the dtype int32, but the result has float32",
        ),
        ("ones(2, dtype=int32).add(1, alpha=0.5)", "'alpha' cannot be a float"),
        ("ones(2, dtype=uint64) + ones(2, dtype=int8)", "no promotion between uint64 and int8"),
    ],
)
def test_operands_that_do_not_fit_are_value_errors(call, cause):
    with pytest.raises(ValueError, match=cause):
        evaluate(call)


def test_any_byte_but_zero_is_a_true_bool():
    array = np.array([2, 1, 0] * 30, np.uint8)
    t, true = opsmith.from_numpy(array.view(bool)), opsmith.tensor(True)
    for same in (t == true, t & true, ~~t, t.logical_not().logical_not(), t ^ ~true, t * true):
        assert same.tolist() == (array != 0).tolist()


@pytest.mark.parametrize("expression", ["t // 300", "t % 256", "t % -1", "300 // t"])
def test_a_division_refuses_a_number_that_would_wrap_around(expression):
    with pytest.raises(ValueError, match="does not fit in uint8"):
        eval(expression, {"t": opsmith.tensor([200], dtype=opsmith.uint8)})


@pytest.mark.parametrize("expression", ["t == a", "a == t", "t != a", "a != t"])
def test_an_ndarray_is_not_compared_by_identity(expression):
    with pytest.raises(ValueError, match="cannot be compared with an ndarray"):
        eval(expression, {"t": opsmith.ones(3), "a": np.ones(3)})


def test_integers_promote_as_in_numpy_wherever_an_integer_holds_both():
    names = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
    for a, b in ((a, b) for a in names for b in names):
        common = np.promote_types(a, b)
        assert promoted(a, b) == (common.name if common.kind != "f" else None)
        if common.kind != "f":
            x, y = (opsmith.ones(1, dtype=getattr(opsmith, name)) for name in (a, b))
            assert (x + y).dtype.name == common.name
