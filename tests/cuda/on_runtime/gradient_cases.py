"""`backward` runs each step on the stream of its forward call, and is ordered like one operator."""

import pytest

import opsmith
from opsmith import cuda

# A real GPU needs some work to fall behind the host.
SIZE = 1 << 12


@pytest.fixture
def x():
    leaf = opsmith.full((SIZE,), 3.0, device="cuda", requires_grad=True)
    cuda.synchronize()
    return leaf


def values(t):
    return set(t.tolist())


def test_backward_waits_for_a_forward_pass_on_a_side_stream(x):
    with cuda.stream(cuda.Stream()):
        loss = ((x + 1) * (x + 2)).sum()
    loss.backward()
    assert values(x.grad) == {9}


def test_the_callers_stream_waits_for_what_grad_returns(x):
    with cuda.stream(cuda.Stream()):
        y = x + 1
        loss = (y * y).sum()
    with cuda.stream(cuda.Stream()):
        assert values(opsmith.autograd.grad(loss, y)[0]) == {8}


def test_the_steps_wait_for_a_gradient_that_the_caller_has_made(x):
    with cuda.stream(cuda.Stream()):
        y = (x + 1) * x
    with cuda.stream(cuda.Stream()):
        y.backward(opsmith.ones_like(x) * 2)
        assert values(x.grad) == {14}


def test_gradients_from_several_streams_are_added_in_order(x):
    main, parts = cuda.current_stream(), []
    shared = x + 1
    for factor in (2, 5):
        with cuda.stream(side := cuda.Stream()):
            side.wait_stream(main)
            parts.append((shared * factor) * shared)
        main.wait_stream(side)
    loss = (parts[0] + parts[1]).sum()
    for times in (1, 2):
        loss.backward(retain_graph=True)
        assert values(x.grad) == {56 * times}


def test_functions_and_hooks_run_on_the_stream_of_the_forward_call(x):
    side, seen = cuda.Stream(), []

    class Noting(opsmith.autograd.Function):
        @staticmethod
        def forward(ctx, t):
            return t + 1

        @staticmethod
        def backward(ctx, gradient):
            seen.append(cuda.current_stream())
            raise KeyError

    with cuda.stream(side):
        y = Noting.apply(x)
        y.register_hook(lambda _: seen.append(cuda.current_stream()))
        loss = y.sum()
    with pytest.raises(KeyError):
        loss.backward()
    assert (seen, cuda.current_stream()) == ([side, side], cuda.default_stream())


def test_gradients_cross_to_the_cpu_and_back(x):
    weight = opsmith.full((SIZE,), 2.0, requires_grad=True)
    with cuda.stream(cuda.Stream()):
        loss = ((x + 1) * weight.cuda()).cpu().sum()
    loss.backward()
    assert (values(x.grad), values(weight.grad)) == ({2}, {4})


def test_rows_that_were_used_on_different_streams_get_their_gradients(x):
    main, totals = cuda.current_stream(), []
    with cuda.stream(first := cuda.Stream()):
        rows = (x + 1).view(4, -1)
    for index in range(4):
        with cuda.stream(side := cuda.Stream()):
            side.wait_stream(first)
            totals.append((rows[index] * rows[index] * index).sum())
        main.wait_stream(side)
    opsmith.stack(totals).sum().backward()
    assert [values(row) for row in x.grad.view(4, -1)] == [{0}, {8}, {16}, {24}]
