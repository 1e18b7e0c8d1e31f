"""The operators that are made of others give torch's results and gradients."""

import numpy as np
import pytest
import torch

import opsmith
from peers import ALL, FLOATS, INTEGERS, assert_same, ours

NAMES = {
    "x": torch.tensor([[3.0, -1.0, 3.0], [0.0, 2.5, -1.0]], dtype=torch.float64),
    "v": torch.tensor([1.0, 2.5, 2.5, 3.0, 7.0], dtype=torch.float64),
    "z": torch.tensor([3 + 4j, 0, -2j], dtype=torch.complex128),
    "i": torch.tensor([2, 0, 1]),
}
CALLS = [
    *(f"x.{name}()" for name in ("float", "double", "half", "long", "int", "bool", "sgn")),
    *("x.type_as(i)", "x.view_as(x.T)", "x[0].expand_as(x)", "x.mT", "x.nbytes", "z.sgn()"),
    *("x.repeat(2, 1, 3)", "x.repeat(1, 1)", "x.repeat(0, 2)", "x.tile((2,))", "x[0, 0].repeat(2)"),
    *("x.repeat_interleave(2)", "x.repeat_interleave(i, 1)", "x.repeat_interleave(i * 0, -1)"),
    *("x.take_along_dim(i[None], 1)", "x[:, :0].repeat_interleave(i[:0], 1)"),
    *("m.broadcast_shapes((2, 1), (), (0,))", "m.broadcast_tensors(x, i)"),
    *("m.meshgrid(v, x[0], v[:1], indexing='xy')", "m.meshgrid(v, v[0], indexing='ij')"),
    *("x.diff()", "x.diff(2, 1, x, x)", "x.diff(5)", "x.diff(0)", "(x > 0).diff(dim=0)"),
    *("x.count_nonzero()", "x.count_nonzero(1)", "x.cumprod(1)", "z.cumprod(0)"),
    *("m.tensordot(x, x)", "m.tensordot(x, v, 0)", "m.tensordot(x, x.T, [[1, 0], [0, 1]])"),
    *("m.searchsorted(v, x)", "m.searchsorted(v, x, right=True)", "m.searchsorted(v, 2.5)"),
    *("m.searchsorted(x, x, sorter=x.argsort())", "m.searchsorted(v[:0], v)"),
    *("m.isin(x, v)", "m.isin(x, 3)", "m.isin(2.5, v, invert=True)", "m.isin(i, v)"),
    *("x.detach().unique()", "x.detach().unique(return_inverse=True, return_counts=True)"),
    *("i[:0].unique(return_counts=True)", "m.is_tensor(x), m.is_tensor(1), m.inf, m.pi"),
]


@pytest.mark.parametrize("call", CALLS)
def test_a_call_gives_torchs_results_and_gradients(call):
    def evaluate(module, convert):
        names = {name: convert(value.clone()) for name, value in NAMES.items()}
        leaves = [names[name].requires_grad_() for name in "xvz"]
        result = eval(call, {"m": module, **names})
        results = result if isinstance(result, tuple) else (result,)
        tracked = [each for each in results if getattr(each, "requires_grad", False)]
        for each in tracked:
            (each * module.arange(1, each.numel() + 1).view(each.shape)).sum().real.backward(
                retain_graph=True
            )
        gradients = [module.zeros_like(leaf) if leaf.grad is None else leaf.grad for leaf in leaves]
        return [each.detach() if module.is_tensor(each) else each for each in results] + gradients

    assert_same(evaluate(opsmith, ours), evaluate(torch, lambda value: value), strides=False)


def test_what_is_said_of_dtypes_is_what_torch_says():
    for name in ALL:
        theirs = getattr(torch, name)
        if name in INTEGERS:
            mine, peer, keys = opsmith.iinfo(ours(theirs)), torch.iinfo(theirs), ["min"]
        elif name != "bool":
            mine, peer, keys = opsmith.finfo(ours(theirs)), torch.finfo(theirs), ["eps", "tiny"]
        for key in [*keys, "max", "bits"] if name != "bool" else ():
            assert getattr(mine, key) == getattr(peer, key)
        for other in (getattr(torch, each) for each in ALL if name not in FLOATS[2:]):
            pair = ours(theirs), ours(other)
            assert opsmith.can_cast(*pair) == torch.can_cast(theirs, other)
            if torch.promote_types(theirs, other) != torch.complex32:
                assert opsmith.promote_types(*pair) == ours(torch.promote_types(theirs, other))
    tensor = torch.ones(2, dtype=torch.int8)
    for other in (0.5, 1000, True, torch.tensor(1)):
        assert opsmith.result_type(ours(tensor), ours(other)) == ours(
            torch.result_type(tensor, other)
        )


def test_draws_follow_their_weights_and_their_generator():
    def generator():
        return opsmith.Generator().manual_seed(1)

    weights = opsmith.tensor([1.0, 0.0, 3.0, 6.0])
    again = opsmith.multinomial(weights, 20_000, True, generator=generator()).numpy()
    once = opsmith.multinomial(weights.expand(20_000, 4), 3, generator=generator()).numpy()
    for drawn in (again, once[:, 0]):
        np.testing.assert_allclose(np.bincount(drawn) / 20_000, [0.1, 0, 0.3, 0.6], atol=0.012)
    assert (np.sort(once) == [0, 2, 3]).all()
    first, second = (opsmith.randperm(50, generator=generator()).tolist() for _ in "ab")
    assert first == second != sorted(first) == list(range(50))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        ("x[0].mT", ValueError, "two dimensions"),
        ("x.repeat(2)", ValueError, "for each of 2 dimensions"),
        ("x.repeat_interleave(i - 1, 1)", ValueError, "none may be negative"),
        ("x.repeat_interleave(x[0], 1)", ValueError, "must hold integers"),
        ("x.repeat_interleave(i * 0 + 2**62, 1)", ValueError, "too large"),
        ("x.take_along_dim(i[None] - 6, 1)", IndexError, "out of"),
        ("m.broadcast_shapes((2,), (3,))", ValueError, "do not broadcast"),
        ("m.tensordot(x, x, 1)", ValueError, "cannot meet"),
        ("m.searchsorted(x, v)", ValueError, "one for each"),
        ("m.finfo(m.int8)", ValueError, "use iinfo"),
        ("m.randperm(300, dtype=m.uint8)", ValueError, "cannot hold"),
        ("m.multinomial(x[0], 1)", ValueError, "not negative"),
        ("m.multinomial(x[1].abs(), 3)", ValueError, "3 weights above 0"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, error, message):
    with pytest.raises(error, match=message):
        eval(call, {"m": opsmith, **ours(NAMES)})
