import math
import operator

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
    NUMBERS,
    ORDERED,
    REALS,
    agree,
    broadcast_to,
    evaluate,
    seeded,
    shapes,
    tensors,
)

BITS = [*INTEGERS, "bool"]
UNARY = {
    **dict.fromkeys(
        [
            "reciprocal",
            "sqrt",
            "rsqrt",
            "exp",
            "expm1",
            "log",
            "log1p",
            "log2",
            "sin",
            "cos",
            "tan",
            "atan",
        ],
        ALL,
    ),
    **dict.fromkeys(
        ["tanh", "sigmoid", "square", "isnan", "isinf", "isfinite", "logical_not", "real", "conj"],
        ALL,
    ),
    **dict.fromkeys(["log10", "asin", "acos", "sinh", "cosh", "asinh", "acosh", "atanh"], ALL),
    "signbit": ORDERED,
    **dict.fromkeys(["floor", "ceil", "round", "trunc", "relu"], REALS),
    **dict.fromkeys(["neg", "abs", "positive"], NUMBERS),
    **dict.fromkeys(["sign", "erf"], ORDERED),
    "bitwise_not": BITS,
    "imag": COMPLEX,
}
BINARY = {
    **dict.fromkeys(
        ["add", "mul", "div", "eq", "ne", "logical_and", "logical_or", "logical_xor"], ALL
    ),
    **dict.fromkeys(["lt", "le", "gt", "ge", "minimum", "maximum", "max", "min", "atan2"], ORDERED),
    **dict.fromkeys(["hypot", "logaddexp", "nextafter", "copysign"], ("float32", "float64")),
    **dict.fromkeys(["sub", "pow"], NUMBERS),
    **dict.fromkeys(["floor_divide", "remainder"], ("float32", "float64", *INTEGERS)),
    **dict.fromkeys(["bitwise_and", "bitwise_or", "bitwise_xor"], BITS),
    **dict.fromkeys(["bitwise_left_shift", "bitwise_right_shift"], INTEGERS),
}
OPERATORS = [
    "add",
    "sub",
    "mul",
    "truediv",
    "floordiv",
    "mod",
    "pow",
    "eq",
    "ne",
    "lt",
    "le",
    "gt",
    "ge",
    "and_",
    "or_",
    "xor",
    "lshift",
    "rshift",
]


@st.composite
def operands(draw, count, dtypes, one_dtype=False):
    shape = draw(shapes())
    dtypes = draw(st.sampled_from(dtypes)) if one_dtype else dtypes
    return [draw(tensors(dtypes, draw(broadcast_to(shape)))) for _ in range(count)]


def has_complex_half(*given):
    dtypes = {tensor.dtype for tensor in given}
    return bool(dtypes & {torch.float16, torch.bfloat16}) and any(d.is_complex for d in dtypes)


@pytest.mark.parametrize("name", UNARY)
@seeded
@given(st.data())
def test_unary_operators_agree_with_torch(name, data):
    agree(name, data.draw(tensors(UNARY[name])), strides=name != "conj")


@pytest.mark.parametrize("name", BINARY)
@seeded
@given(st.data())
def test_binary_operators_agree_with_torch(name, data):
    a, b = data.draw(operands(2, BINARY[name]))
    assume(not has_complex_half(a, b))
    loose = (
        {"rtol": 1e-4, "atol": 1e-5} if name == "pow" and (a.is_complex() or b.is_complex()) else {}
    )
    # torch converts an operand of another dtype whole, and its strides then follow that copy.
    strides = a.dtype == b.dtype and (a.is_floating_point() or name not in ("div", "atan2"))
    if name == "pow" and (a.is_complex() or b.is_complex()):
        a, b = a.nan_to_num(1, 1, 1) + (a == 0), b.nan_to_num(1, 1, 1)
    elif a.is_complex() or b.is_complex():
        a, b = a.nan_to_num(1, 1, 1), b.nan_to_num(1, 1, 1) + (b == 0)
    agree(name, a, b, may_refuse=name in ("floor_divide", "remainder"), strides=strides, **loose)


@pytest.mark.parametrize("name", OPERATORS)
@seeded
@given(st.data())
def test_pythons_operators_take_numbers_on_either_side(name, data):
    is_bitwise = name in ("and_", "or_", "xor", "lshift", "rshift")
    tensor = data.draw(tensors(INTEGERS if is_bitwise else ["float32", "float64", *INTEGERS]))
    number = data.draw(st.sampled_from([3, 2, 1] if is_bitwise else [3, 2, 0.5, -0.5, 2.5]))
    function = getattr(operator, name)
    agree(
        lambda _, t: function(t, number),
        tensor,
        strides=tensor.is_floating_point() and name != "pow",
    )
    agree(
        lambda _, t: function(number, t),
        tensor,
        may_refuse=name in ("floordiv", "mod"),
        strides=False,
    )


@seeded
@given(
    operands(2, NUMBERS, one_dtype=True), st.sampled_from([2, -3]), st.sampled_from(["add", "sub"])
)
def test_alpha_scales_the_second_operand(pair, alpha, name):
    assume(pair[0].dtype != torch.uint8)
    agree(name, *pair, keywords={"alpha": alpha})


@seeded
@given(operands(2, ["float32", "float64", *INTEGERS]), st.sampled_from([None, "trunc", "floor"]))
def test_div_rounds_as_asked(pair, mode):
    agree("div", *pair, keywords={"rounding_mode": mode}, may_refuse=True, strides=False)


@seeded
@given(
    operands(3, REALS, one_dtype=True), st.sampled_from([(1, None), (None, 2.5), (0, 4), (3, 1)])
)
def test_clamp_takes_tensors_or_numbers(three, bounds):
    agree("clamp", *three)
    agree("clamp", three[0], None, three[2])
    agree("clamp", three[0], *bounds, strides=three[0].is_floating_point())


@seeded
@given(operands(3, ["float32", "float64", *COMPLEX], one_dtype=True))
def test_lerp_takes_a_tensor_or_a_number(three):
    three = [tensor.nan_to_num(1, 1, 1) for tensor in three]
    agree("lerp", *three, rtol=1e-5, atol=1e-4)
    agree("lerp", *three[:2], 0.75)


@seeded
@given(operands(2, ALL, one_dtype=True), st.booleans(), st.sampled_from([0, 0.37]))
def test_closeness_and_equality_agree_with_torch(pair, equal_nan, rtol):
    assume(pair[0].dtype not in (torch.float16, torch.bfloat16))
    for b in (pair[1], pair[0]):
        agree("isclose", pair[0], b, rtol, 0.3, equal_nan, strides=False)
        agree("allclose", pair[0], b, rtol, 0.3, equal_nan)
        agree("equal", pair[0], b)


@seeded
@given(tensors(["float32", "float64"]), st.integers(-2, 3))
def test_round_keeps_decimals(tensor, decimals):
    agree("round", tensor * 100, keywords={"decimals": decimals})


@seeded
@given(
    st.data(),
    st.sampled_from(["add", "sub", "mul", "div", "pow", "lt", "atan2", "logical_or", "remainder"]),
)
def test_in_place_forms_and_out_write_through_any_strides(data, name):
    target = data.draw(tensors(FLOATS[:2], repeats=False))
    other = data.draw(tensors(FLOATS[:2], data.draw(broadcast_to(target.shape))))
    agree(lambda _, a, b: getattr(a, f"{name}_")(b), target, other)
    agree(lambda m, a, b: getattr(m, name)(a.clone(), b, out=a), target, other)


def test_every_in_place_form_of_torch_is_there():
    names = [f"{name}_" for name in [*UNARY, *BINARY, "clamp", "lerp", "tril", "cumsum", "t"]]
    for owner, peer in [(opsmith, torch), (opsmith.Tensor, torch.Tensor)]:
        assert [n for n in names if hasattr(owner, n)] == [n for n in names if hasattr(peer, n)]


def test_a_target_may_overlap_its_inputs():
    array = np.arange(100.0 * 100).reshape(100, 100)
    t = opsmith.tensor(array)
    t += t.T
    opsmith.mul(t[:-1], t[0], out=t[1:])
    array += array.T
    array[1:] = array[:-1] * array[0]
    np.testing.assert_array_equal(t.numpy(), array)


@pytest.mark.parametrize("dtype", [d for d in opsmith.dtype if "int" in d.name], ids=str)
def test_integer_division_never_traps(dtype):
    info = np.iinfo(dtype.name)
    array = np.array([info.min, info.max, 7], dtype.name)
    divisor = np.array(-1).astype(dtype.name)
    t = opsmith.tensor(array)
    with np.errstate(over="ignore"):
        assert (t // opsmith.tensor(divisor)).tolist() == (array // divisor).tolist()
        assert (t % opsmith.tensor(divisor)).tolist() == (array % divisor).tolist()
    for divide in (t.floor_divide_, t.remainder_, lambda x: t.div_(x, rounding_mode="trunc")):
        with pytest.raises(ValueError, match="division by zero"):
            divide(opsmith.tensor([1, 1, 0], dtype=dtype))
    assert t.tolist() == array.tolist()


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("tensor([44], dtype=uint8) == 300", [False]),
        ("tensor([0, 255], dtype=uint8) > -1", [True, True]),
        ("tensor([2**63 - 1]) < 2**63", [True]),
        ("tensor([0, 200], dtype=uint8).clamp(-5, 300)", [0, 200]),
        ("tensor([2**62 + 1]).isclose(tensor([2**62]), rtol=0, atol=0)", [False]),
        ("tensor([0.1], dtype=float16) == 0.1", [True]),
        ("tensor([0.5], dtype=float16) * 100_000", [49984]),
        ("tensor([1e38, 1.5]).round(decimals=3) > 1", [True, True]),
        ("tensor([15.0]).round(decimals=-400)", [0]),
        ("tensor([-math.inf]) ** 2", [math.inf]),
        ("add(2, ones(1))", [3]),
    ],
)
def test_numbers_keep_their_meaning(source, expected):
    assert evaluate(source, math=math).tolist() == expected


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("arange(2) ** -1", "negative power"),
        ("ones(1).clamp()", "cannot both be None"),
        ("ones(1, dtype=bool) - ones(1, dtype=bool)", "dtype bool is not among"),
        ("ones(1) & 1", "dtype float32 is not among"),
        ("tensor(1j) < 1", "dtype complex64 is not among"),
        ("arange(2).sin_()", "has the dtype int64, but the result has float32"),
        ("ones(1).expand(2).add_(1)", "overlap in memory"),
        ("ones(1).div(2, rounding_mode='up')", "rounding_mode"),
        ("ones(1).isclose(ones(1), -1)", "tolerances"),
    ],
)
def test_bad_operands_are_refused(source, cause):
    with pytest.raises(ValueError, match=cause):
        evaluate(source)
