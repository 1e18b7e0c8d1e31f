"""A library's derivatives in eager mode, under the autograd of each package that has one."""

import sys

import pytest
import torch

import opsmith
from support import LIBRARIES, run

pytestmark = pytest.mark.parametrize("m", [torch, opsmith], ids=["torch", "opsmith"])

# Each call, and the same in torch's own operators.
CALLS = {
    "rms_norm(x, w)": "F.rms_norm(x, (4,), w, 1e-6)",
    "rms_norm(x, eps=0.5)": "F.rms_norm(x, (4,), None, 0.5)",
    "rms_norm(x.detach(), weight=w)": "F.rms_norm(x.detach(), (4,), w, 1e-6)",
    "rms_norm(x.T[:3])": "F.rms_norm(x.T[:3], (3,), None, 1e-6)",
    "minmax(x, 0).max": "x.amax(0)",
    "minmax(x, -1, True).min": "x.amin(-1, True)",
    "pad(x, 2)": "F.pad(x, (2, 2))",
    "pad(x, 2, 'edge')": "F.pad(x, (2, 2), 'replicate')",
    "scale_(x * w, 3)": "x * w * 3",
    "[y := x * w, scale_(y[1], 3)][0]": "[y := x * w, y[1].mul_(3)][0]",
    "twice_(x * w)": "x * w * 2",
    "total([x, x * w, x.detach()])": "x + x * w + x.detach()",
    "[y := x * x, axpy_(y[0], w)][0]": "[y := x * x, y[0].add_(w)][0]",
}


@pytest.fixture
def names(fastnorm, borrower):
    return vars(borrower) | vars(fastnorm) | {"F": torch.nn.functional}


def leaves(m):
    generator = torch.Generator().manual_seed(0)
    values = [torch.randn(s, dtype=torch.float64, generator=generator) for s in ((3, 4), (4,))]
    return [m.from_dlpack(each).clone().requires_grad_() for each in values]


@pytest.mark.parametrize("call", CALLS)
def test_values_and_gradients_are_those_of_torchs_own_operators(m, names, call):
    def outcome(package, text):
        x, w = leaves(package)
        y = eval(text, names | {"x": x, "w": w})
        y.cos().sum().backward()
        return [t if t is None else torch.from_dlpack(t) for t in (y.detach(), x.grad, w.grad)]

    torch.testing.assert_close(outcome(m, call), outcome(torch, CALLS[call]))


@pytest.mark.parametrize("call", CALLS)
def test_gradients_agree_with_finite_differences(m, names, call):
    call = call.replace("x.detach()", "fixed")
    known = names | {"fixed": leaves(m)[0].detach()}
    assert m.autograd.gradcheck(lambda x, w: eval(call, known | {"x": x, "w": w}), leaves(m))


def test_a_formula_whose_operators_have_derivatives_has_a_second_one(m, fastnorm):
    x, _ = leaves(m)
    (first,) = m.autograd.grad((fastnorm.pad(x, 1, "edge") ** 2).sum(), x, create_graph=True)
    (second,) = m.autograd.grad(first.sum(), x)
    assert second.tolist() == [[4, 2, 2, 4]] * 3


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        ("total([x], x)", ValueError, "'bias' requires grad, but the operator has no derivative"),
        ("clone(x)", ValueError, "requires grad"),
        ("scale_(x, 2)", (RuntimeError, ValueError), "leaf"),
        ("rms_norm(x, w[:2])", ValueError, "rms_norm"),
        ("[y := x * 1, rms_norm(y), y.add_(1)][1].sum().backward()", RuntimeError, "in-?.?place"),
        ("m.autograd.grad(rms_norm(x).sum(), x, create_graph=True)", ValueError, "second deriv"),
    ],
)
def test_a_gradient_is_never_lost_or_stale(m, names, call, error, cause):
    x, w = leaves(m)
    with pytest.raises(error, match=cause):
        eval(call, names | {"x": x, "w": w, "m": m})
    assert x.tolist() == leaves(m)[0].tolist()


def test_a_missing_second_derivative_is_caused_by_the_operator_that_lacks_one(m, fastnorm):
    x, _ = leaves(m)
    with pytest.raises(ValueError, match="second derivative of rms_norm,") as caught:
        m.autograd.grad(fastnorm.rms_norm(x).sum(), x, create_graph=True)
    assert str(caught.value.__cause__).startswith("rms_norm_backward(): argument 'x'")


def test_an_operator_can_make_a_leaf(m, borrower):
    x, _ = leaves(m)
    for source in (x, x.detach()):
        made = borrower.blank(source, requires_grad=True)
        assert (made.requires_grad, made.is_leaf) == (True, True)
        assert not borrower.blank(source).requires_grad


def test_a_call_without_a_gradient_loads_nothing_for_gradients(m, fastnorm):
    program = f"""if True:
        import sys, fastnorm
        assert "torch" not in sys.modules
        import {m.__name__} as m
        x = m.ones(2, requires_grad=True)
        with m.no_grad():
            fastnorm.rms_norm(x)
        print("fastnorm._calls" in sys.modules, fastnorm.rms_norm(x).requires_grad)
        print("fastnorm._calls" in sys.modules, "torch" in sys.modules)
    """
    printed = run(sys.executable, "-c", program, cwd=LIBRARIES).stdout
    assert printed.split() == ["False", "True", "True", str(m is torch)]
