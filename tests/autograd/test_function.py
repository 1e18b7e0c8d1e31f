import gc
import weakref

import pytest
import torch

import opsmith
from opsmith.autograd import Function, grad, gradcheck
from peers import leaf
from support import ROOT, assert_types

TYPES = """
from typing import assert_type
import opsmith
from opsmith import Tensor
from opsmith.autograd import Function, FunctionCtx

class Scale(Function):
    @staticmethod
    def forward(ctx: FunctionCtx, x: Tensor, factor: float = 2) -> tuple[Tensor, int]:
        ctx.factor = factor
        ctx.save_for_backward(x)
        return x * factor, 1

    @staticmethod
    def backward(ctx: FunctionCtx, grad: Tensor, _: None) -> tuple[Tensor, None]:
        (x,) = ctx.saved_tensors
        return grad * x, None

class Shift(Function):
    @staticmethod
    def forward(x: Tensor, by: float = 1) -> Tensor:
        return x + by

    @staticmethod
    def setup_context(ctx: FunctionCtx, inputs: tuple[Tensor, float], output: Tensor) -> None:
        ctx.by = inputs[1]

    @staticmethod
    def backward(ctx: FunctionCtx, grad: Tensor) -> tuple[Tensor, None]:
        return grad, None

t = opsmith.ones(1, requires_grad=True)
assert_type(Shift.apply(t), Tensor)
assert_type(Shift.apply(x=t, by=2), Tensor)
Shift.apply("t")  # refused
Shift.apply()  # refused
assert_type(Scale.apply(t), tuple[Tensor, int])
assert_type(Scale.apply(t, factor=3)[0], Tensor)
assert_type(opsmith.autograd.grad(t, t), tuple[Tensor, ...])
assert_type(t.grad, Tensor | None)
assert_type(t.grad_fn, opsmith.autograd.Node | None)
t.register_hook(lambda grad: grad * 2).remove()
t.grad = None
t.requires_grad = "yes"  # refused
Scale.apply("t")  # refused
Scale.apply()  # refused
"""


def function(forward, backward):
    methods = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    return type("Mine", (Function,), methods).apply


class Power(Function):
    @staticmethod
    def forward(ctx, x, label="", exponent=2):
        result = x**exponent
        ctx.save_for_backward(x, None, result)
        ctx.exponent = exponent
        return result

    @staticmethod
    def backward(ctx, gradient):
        x, _, result = ctx.saved_tensors
        return gradient * ctx.exponent * result / x, None, None


def test_first_and_second_derivatives_pass_through_saved_inputs_and_results():
    assert gradcheck(Power.apply, leaf(1, 2))
    assert gradcheck(
        lambda x: grad(Power.apply(x, exponent=3).sum(), x, create_graph=True), leaf(1, 2)
    )


@pytest.mark.parametrize(
    "call",
    ["apply(x)", "apply(x, 3)", "apply(x, exponent=3)", "apply(x, 2, x)", "apply(x.detach())"],
)
def test_a_function_may_set_up_its_context_apart_as_in_torch(call):
    def observe(m):
        seen = []

        class Apart(m.autograd.Function):
            @staticmethod
            def forward(x, exponent=2, shift=None):
                return x**exponent, x.argmax()

            @staticmethod
            def setup_context(ctx, inputs, output):
                seen.append((len(inputs), ctx.needs_input_grad, m.is_grad_enabled()))
                x, ctx.exponent, _ = inputs
                ctx.save_for_backward(x, output[0])

            @staticmethod
            def backward(ctx, gradient, _):
                x, result = ctx.saved_tensors
                return gradient * ctx.exponent * result / x, None, None

        x = m.tensor([1.0, 2.0], requires_grad=True)
        result, index = eval(call, {"apply": Apart.apply, "x": x})
        (result + x).sum().backward()
        return result.tolist(), index.item(), x.grad.tolist(), seen

    assert observe(opsmith) == observe(torch)


def test_the_context_tells_which_gradients_are_wanted():
    seen = []
    apply = function(lambda ctx, *_: seen.append(ctx.needs_input_grad), None)
    apply(leaf(1), opsmith.ones(1), "text")
    with opsmith.no_grad():
        apply(leaf(1))
    assert seen == [(True, False, False), (False,)]


@pytest.mark.parametrize("device", ["cpu", "meta"])
def test_unused_outputs_get_zeros_of_their_own_kind(device):
    seen = []

    def forward(ctx, x):
        constant = x + 1
        ctx.mark_non_differentiable(constant)
        return x * 2, opsmith.ones(2, 3, dtype=opsmith.float16, device=device), constant, "text"

    x = leaf(1)
    first, second, constant, text = function(forward, lambda ctx, *all: seen.extend(all))(x)
    first.backward()
    assert (second.requires_grad, constant.requires_grad, text) == (True, False, "text")
    assert (seen[1].shape, seen[1].dtype, seen[1].device) == (
        second.shape,
        second.dtype,
        second.device,
    )
    assert (seen[2].tolist(), seen[3], x.grad) == ([0], None, None)


def test_a_dirty_view_passes_its_gradient_to_its_base():
    def forward(ctx, x):
        ctx.mark_dirty(x)
        x.numpy()[...] *= 3
        return x

    triple = function(forward, lambda ctx, gradient: gradient * 3)
    x = leaf(1, 1)
    y = x * 1
    stale = y * y
    part = y[1:]
    assert triple(part) is part
    assert grad(y.sum(), x, retain_graph=True)[0].tolist() == [1, 3]
    with pytest.raises(RuntimeError, match="changed in place"):
        stale.sum().backward()


def test_an_input_that_is_returned_keeps_its_own_history():
    x = leaf(1)
    y = function(lambda ctx, x: x, lambda ctx, gradient: -gradient)(x)
    assert (x.is_leaf, y.grad_fn.name(), grad(y, x)[0].tolist()) == (True, "Mine", [-1])


@pytest.mark.parametrize(
    ("backward", "error", "cause"),
    [
        (lambda ctx, g: g, RuntimeError, "Mine.backward gave 1 gradients for 2 inputs"),
        (lambda ctx, g: (g, None, g), RuntimeError, "3 gradients for 2 inputs"),
        (lambda ctx, g: (g, g), RuntimeError, "input 1, no tensor"),
        (lambda ctx, g: (opsmith.ones(3), None), RuntimeError, r"Mine .* \[3\] .* \[2\]"),
        (lambda ctx, g: (1.0, None), TypeError, "a gradient from Mine must be a Tensor"),
    ],
)
def test_wrong_gradients_are_named(backward, error, cause):
    result = function(lambda ctx, x, n: x * n, backward)(leaf(1, 2), 3)
    with pytest.raises(error, match=cause):
        result.sum().backward()


def test_saved_tensors_are_checked_and_freed():
    x = leaf(2) * 1
    y = Power.apply(x)
    y.backward()
    with pytest.raises(RuntimeError, match="Power saved were freed"):
        y.backward()
    y = Power.apply(x)
    x.add_(1)
    with pytest.raises(RuntimeError, match="changed in place"):
        y.backward()


def test_a_cycle_through_the_context_is_collected():
    def forward(ctx, x):
        ctx.result = x * 2
        return ctx.result

    reference = weakref.ref(function(forward, None)(leaf(1)))
    assert reference() is not None
    gc.collect()
    assert reference() is None


def test_a_saved_result_makes_no_cycle():
    reference = weakref.ref(Power.apply(leaf(1)))
    assert reference() is None


def test_a_backward_may_run_a_pass_of_its_own():
    def backward(ctx, gradient):
        with opsmith.enable_grad():
            x = ctx.saved_tensors[0].detach().requires_grad_()
            return grad(x.sin(), x, gradient)

    assert gradcheck(
        function(lambda ctx, x: ctx.save_for_backward(x) or x.sin(), backward), leaf(1, 2)
    )


def test_apply_has_the_type_of_forward_in_both_checkers(tmp_path):
    assert_types(TYPES, tmp_path, search=ROOT / "runtime")
