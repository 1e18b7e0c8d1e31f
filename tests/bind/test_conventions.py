"""`conventions: numpy`, and the dtypes that NumPy has from ml_dtypes."""

import array
from itertools import product

import ml_dtypes
import numpy as np
import pytest
import torch

from support import LIBRARIES, assert_types

NATIVE = [np.dtype(code) for code in "?bBhHiIlLefdFD"]
DECLARED = [np.dtype(name) for name in ("int32", "float32", "int64", "float64", "complex128")]
SMALL = ["bfloat16", "float8_e4m3fn", "float8_e5m2"]

TYPES = """
from typing import Any, assert_type
import numpy as np, shaper, torch
from numpy.typing import NDArray

def use(b: NDArray[np.int8], f: NDArray[np.float32], a: NDArray[Any], t: torch.Tensor) -> None:
    assert_type(shaper.np_add(b, b), NDArray[np.int32] | Any)
    assert_type(shaper.np_half(f), NDArray[np.float32] | Any)
    assert_type(shaper.np_half(b), NDArray[np.float64] | Any)
    assert_type(shaper.np_add(b, [1], out=f), NDArray[np.float32])
    assert_type(shaper.np_add(t, t), torch.Tensor)
    assert_type(shaper.np_any([True]), np.bool_)
    assert_type(shaper.np_ones(2), NDArray[np.float64])
    assert_type(shaper.widen(a), NDArray[np.float32])
    assert_type(shaper.optionals(t, None).bias, torch.Tensor | None)
    print(shaper.np_add(1, [[2.0]]) * 2)
    shaper.np_add(f, f, out=[1.0])  # refused
    shaper.np_add_([1.0], f)  # refused
    shaper.np_half(None)  # refused
    shaper.add([1.0], [2.0])  # refused
"""


class Convertible:
    def __init__(self, value):
        self.value = value

    def __array__(self, dtype=None, copy=None):
        return self.value


def unaligned(values):
    return np.frombuffer(b"\0" + np.array(values).tobytes(), offset=1)


@pytest.mark.parametrize(
    "value",
    [
        [1.0, 2.0],
        ((1, 2), (3, 4)),
        range(3),
        [],
        array.array("d", [1, 2]),
        Convertible(np.ones(2)),
        np.array([1, 2], ">f8"),
        unaligned([1.0, 2.0]),
        [np.ones(2), [1, 2]],
        3,
        2.5j,
        np.float32(2),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_is_only_read_may_be_any_array_like(shaper, value):
    expected = np.add(value, value)
    found = shaper.np_add(value, value)
    assert type(found) is type(expected)
    np.testing.assert_array_equal(found, expected, strict=True)


def test_a_dtype_is_cast_to_the_first_that_holds_it_safely(shaper):
    for a, b in product(NATIVE, NATIVE):
        safe = [each for each in DECLARED if np.can_cast(a, each) and np.can_cast(b, each)]
        expected = a if a == b and a in DECLARED else safe[0]
        found = shaper.np_add(np.ones(1, a), np.ones(1, b))
        assert (found.dtype, found[0]) == (expected, 2), (a, b)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (1.5, "float64 is not among"),
        (np.ma.masked_array([True]), "mask"),
        (Convertible(np.ma.masked_array([True])), "mask"),
        ([[True], []], "inhomogeneous"),
        ([None], "argument 'x'"),
        (["a"], "argument 'x'"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_cannot_be_converted_safely_is_refused(shaper, value, message):
    with pytest.raises(ValueError, match=message):
        shaper.np_any(value)


def test_what_is_written_is_never_converted(shaper):
    x = np.ones(2, np.float32)
    assert shaper.np_add_(x, np.ones(2, np.int8)) is x
    assert x.tolist() == [2, 2]
    with pytest.raises(TypeError, match="'out'"):
        shaper.np_add(x, x, out=[0, 0])
    for out in (np.ones(2, ">f4"), np.ones(2, np.int8)):
        with pytest.raises(ValueError, match="'out'"):
            shaper.np_add(x, x, out=out)
    with pytest.raises(ValueError, match="float64 differs from float32"):
        shaper.np_add_(x, [1.0, 1.0])
    assert x.tolist() == [2, 2]


def test_the_default_dtype_is_float64_only_for_numpy(shaper):
    assert shaper.np_ones(2).dtype == shaper.np_half(np.int8([1])).dtype == np.float64
    assert shaper.np_half(np.float16([1])).dtype == np.float32
    assert shaper.np_half(torch.tensor([1])).dtype == torch.float32


def test_a_result_without_dimensions_is_a_scalar(shaper):
    assert shaper.np_any([[False]]) is np.True_
    assert repr(shaper.np_half(3)) == "np.float64(1.5)"
    out = np.zeros(())
    assert shaper.np_add(1.0, 2.0, out=out) is out
    assert shaper.np_half(torch.tensor(3.0)).shape == ()


def test_a_bad_axis_is_numpys_error(shaper):
    with pytest.raises(np.exceptions.AxisError) as raised:
        shaper.np_any([True], -2)
    assert (raised.value.axis, raised.value.ndim) == (-2, 1)
    with pytest.raises(IndexError) as raised:
        shaper.np_any(torch.tensor([True]), -2)
    assert raised.type is IndexError


def test_a_call_with_another_kind_of_array_is_strict(shaper):
    t = torch.ones(2)
    for arguments in [(t, [1.0, 2.0]), ([1.0, 2.0], t)]:
        with pytest.raises(TypeError):
            shaper.np_add(*arguments)
    with pytest.raises(ValueError, match="differs from"):
        shaper.np_add(t, t.double())


def test_a_list_of_tensors_is_converted_item_by_item(shaper):
    assert shaper.np_count([[1, 2], 3, np.ones((2, 2))]) == 7
    assert shaper.np_count(5) == -5


def test_both_checkers_follow_the_conventions(shaper, tmp_path):
    assert_types(TYPES, tmp_path, LIBRARIES / "shaper")


@pytest.mark.parametrize("name", SMALL)
def test_every_small_float_is_read_as_its_makers_read_it(shaper, name):
    dtype = np.dtype(getattr(ml_dtypes, name))
    bits = np.arange(256**dtype.itemsize).astype(f"u{dtype.itemsize}")
    expected = bits.view(dtype).astype(np.float32)
    np.testing.assert_array_equal(shaper.widen(bits.view(dtype)[::-1]), expected[::-1])
    tensor = torch.from_numpy(bits).view(getattr(torch, name))
    np.testing.assert_array_equal(shaper.widen(tensor), expected)


@pytest.mark.parametrize("name", SMALL[1:])
def test_float8_is_rounded_as_ml_dtypes_rounds_it(shaper, name):
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16).astype(np.float32)
    with np.errstate(all="ignore"):
        x = np.concatenate([halves, *(np.nextafter(halves, np.float32(to)) for to in (0, 1e9))])
        expected = x.astype(getattr(ml_dtypes, name))
    found = shaper.narrow(x, getattr(shaper, name))
    assert found.dtype == expected.dtype
    np.testing.assert_array_equal(found.astype(np.float32), expected.astype(np.float32))
    assert shaper.narrow(torch.ones(1), getattr(shaper, name)).dtype == getattr(torch, name)


def test_a_view_of_a_small_float_shares_its_memory(shaper):
    x = np.ones(3, ml_dtypes.bfloat16)
    shaper.tail(x)[0] = 2
    assert x.tolist() == [1, 2, 1]


def test_a_small_float_is_refused_where_it_is_not_declared(shaper, borrower):
    with pytest.raises(ValueError, match="bfloat16 is not among"):
        shaper.add(*[np.ones(1, ml_dtypes.bfloat16)] * 2)
    for x in (np.ones(2, ml_dtypes.float8_e5m2), torch.ones(2, dtype=torch.float8_e5m2)):
        with pytest.raises(ValueError, match="argument 'x'"):
            borrower.tail(x)
    assert not hasattr(borrower, "float8_e5m2")
