import copy
import gc
import pickle
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

import opsmith
from opsmith.autograd import GradcheckError, grad, gradcheck
from peers import leaf
from support import run


def test_gradients_add_up_and_can_be_cleared():
    x = leaf(1, 2)
    for _ in range(2):
        (x * x + x).sum().backward()
    assert x.grad.tolist() == [6, 10]
    x.grad = None
    assert (x.grad, x.is_leaf, x.grad_fn) == (None, True, None)


def test_two_leaves_never_share_a_gradient():
    a, b, seed = leaf(1), leaf(2), opsmith.ones(1, dtype=opsmith.float64)
    for _ in range(2):
        (a + b).backward(seed)
    assert (a.grad.tolist(), b.grad.tolist(), seed.tolist()) == ([2], [2], [1])


def test_a_gradient_has_the_dtype_and_the_strides_of_its_leaf():
    x = opsmith.ones(2, 3, 4, 5).contiguous(opsmith.channels_last).requires_grad_()
    (x * opsmith.ones(5, dtype=opsmith.float64)).sum().backward()
    assert (x.grad.dtype, x.grad.stride()) == (x.dtype, x.stride())


def test_the_graph_can_be_read():
    x = leaf(1)
    y = x.exp()
    z = y * 2
    assert (z.grad_fn.name(), z.grad_fn.next_functions) == ("mul", ((y.grad_fn, 0),))
    assert repr(x * 2) == "tensor([2.], dtype=opsmith.float64, grad_fn=<mul>)"


def test_no_grad_holds_for_one_thread():
    x, seen = leaf(1), []
    with opsmith.no_grad():
        thread = threading.Thread(target=lambda: seen.append((x * 2).requires_grad))
        thread.start()
        thread.join()
        seen.append((x * 2).requires_grad)
        with opsmith.enable_grad():
            seen.append((x * 2).requires_grad)
    seen.append(opsmith.no_grad()(lambda: x * 2)().requires_grad)
    assert seen == [True, False, True, False]


@pytest.mark.parametrize(
    ("make", "holds"),
    [
        (opsmith.no_grad, lambda: not opsmith.is_grad_enabled()),
        (opsmith.fake_mode, lambda: opsmith.empty(0).is_fake),
    ],
)
def test_threads_that_share_a_context_manager_each_get_their_own_mode_back(make, holds):
    shared = make()
    with ThreadPoolExecutor(1) as other:
        with make():
            with shared:
                other.submit(shared.__enter__).result()
            assert holds()
        other.submit(shared.__exit__).result()
        assert not other.submit(holds).result()


def test_a_block_may_end_on_another_thread():
    block = opsmith.no_grad()
    with ThreadPoolExecutor(1) as other:
        other.submit(block.__enter__).result()
    block.__exit__()
    assert opsmith.is_grad_enabled()


def test_backward_can_be_held_to_some_inputs():
    a, b = leaf(2), leaf(3)
    (a * b).backward(inputs=a)
    assert (a.grad.tolist(), b.grad) == ([3], None)


def test_hooks_run_in_order_until_they_are_removed():
    x = leaf(1)
    y = x * 2
    first = y.register_hook(lambda g: g + 1)
    y.register_hook(lambda g: g * 10)
    assert grad(y, x, retain_graph=True)[0].tolist() == [40]
    first.remove()
    assert grad(y, x)[0].tolist() == [20]


@pytest.mark.parametrize(
    ("program", "error", "cause"),
    [
        ("y = x.exp(); y.add_(1); y.sum().backward()", RuntimeError, "exp .* changed in place"),
        (
            "c = x.detach().clone(); y = x * c; c[0] = 5; y.sum().backward()",
            RuntimeError,
            "in place",
        ),
        ("y = x * x; x.detach().zero_(); y.sum().backward()", RuntimeError, "in place"),
        (
            "c = x.detach() + 1; y = x * c; m.neg(c, out=c); y.sum().backward()",
            RuntimeError,
            "in place",
        ),
        ("y = (x * x).sum(); y.backward(); y.backward()", RuntimeError, "freed .* retain_graph"),
        ("x.add_(1)", RuntimeError, "a leaf that requires grad"),
        ("x[:1].add_(1)", RuntimeError, "a view of a leaf"),
        ("m.neg(x, out=m.zeros(2, dtype=m.float64))", RuntimeError, "'out'"),
        ("x.backward()", ValueError, "one element"),
        ("x.backward(m.ones(3, dtype=m.float64))", ValueError, r"shape \[3\]"),
        ("x.detach().sum().backward()", RuntimeError, "does not require grad"),
        ("(x * 2).requires_grad = False", RuntimeError, "only a leaf"),
        ("m.arange(2, requires_grad=True)", ValueError, "int64 cannot require grad"),
        ("x.grad = m.ones(2)", ValueError, "dtype float32"),
        ("x.grad = 1", TypeError, "Tensor"),
        ("del x.grad", AttributeError, "deleted"),
        ("x.register_hook(lambda g: g[0]); x.sum().backward()", ValueError, "from a hook"),
        ("x.register_hook(lambda g: 1); x.sum().backward()", TypeError, "from a hook"),
        ("m.autograd.grad(x.sum(), m.ones(1, requires_grad=True))", RuntimeError, "allow_unused"),
        ("m.autograd.grad(x.sum(), [1])", TypeError, "Tensor"),
        ("x.numpy()", ValueError, "detach"),
        ("np.asarray(x)", ValueError, "detach"),
        ("np.from_dlpack(x)", ValueError, "detach"),
    ],
)
def test_a_gradient_is_never_silently_wrong(program, error, cause):
    with pytest.raises(error, match=cause):
        exec(program, {"x": leaf(1, 2), "m": opsmith, "np": np})


def test_values_leave_by_force_or_by_copy():
    x = leaf(1, 2)
    assert x.numpy(force=True).tolist() == x.tolist() == opsmith.tensor(x).tolist() == [1, 2]


def test_requiring_grad_is_no_write():
    frozen = opsmith.frombuffer(bytes(8), dtype=opsmith.float64)
    shared = opsmith.ones(2).lazy_clone()
    twin = shared.lazy_clone()
    assert frozen.requires_grad_().requires_grad
    assert shared.requires_grad_().is_cow()
    assert twin.is_cow()


@pytest.mark.parametrize(
    "program",
    [
        "y[0].mul_(x[1])",
        "y[:, 1:].exp_()",
        "y.T[1].copy_(x[:, 0] * 3)",
        "y.diagonal().zero_()",
        "v = y[1]; y.mul_(x); y = y + v",
        "a, b = y[0], y[:, 1]; a.mul_(3); b.sin_(); y = y * a",
        "z = m.zeros(2, 3, dtype=m.float64); z[0].add_(y[1]); z[:, 2] += y[:, 0]; y = z",
        "z = m.zeros(2, 3, dtype=m.float64); v = z[1]; z.add_(y); y = v * v",
        "v = y[0].expand(4, 3); y.mul_(2); y = v",
        "y = y * (1 + 2j); y.imag.mul_(x); y.real[0].zero_(); y = y.abs()",
        "y = y * 1j; v = y.imag; y[0].mul_(x[1] + 1j); y = v",
        "y.t_(); y[2].mul_(5); y.unsqueeze_(0)",
        "y = y.T.clone(); y[1:].mul_(x.T[:2])",
        "y.view(-1)[::2].pow_(2)",
    ],
)
def test_writes_through_views_agree_with_torch(program):
    def function(x, m=opsmith):
        names = {"x": x, "y": x * 2, "m": m}
        exec(program, names)
        return names["y"]

    values = [[0.1, 0.2, 0.3], [0.4, 0.5, 0.6]]
    x, peer = (m.tensor(values, dtype=m.float64, requires_grad=True) for m in (opsmith, torch))
    function(x).sin().sum().backward()
    function(peer, torch).sin().sum().backward()
    np.testing.assert_allclose(x.grad, peer.grad)
    assert gradcheck(lambda x: grad(function(x).sin().sum(), x, create_graph=True), x)


def test_a_write_through_a_view_of_reversed_memory():
    def function(x):
        base = opsmith.from_numpy(np.ones((2, 3))[::-1, ::-1])
        base[0, 1:].mul_(x)
        base[:, 2].mul_(x)
        return base

    assert gradcheck(function, leaf(2, 3))


def test_a_product_has_its_gradient_at_zeros():
    assert grad((x := leaf(2, 0, 3)).prod(), x)[0].tolist() == [0, 6, 0]
    assert gradcheck(lambda x: grad(x.prod(), x, create_graph=True), leaf(0, 0, 3))


def test_ties_share_a_gradient():
    x = leaf(1, 3, 3)
    assert grad(x.max(), x)[0].tolist() == [0, 0.5, 0.5]


def test_gradcheck_finds_a_wrong_gradient():
    def wrong(x):
        return x * x.detach()

    assert not gradcheck(wrong, leaf(1, 2), raise_exception=False)
    with pytest.raises(GradcheckError, match="input 0 is wrong: for element 0"):
        gradcheck(wrong, leaf(1, 2))


@pytest.mark.long
def test_a_chain_of_a_million_nodes_runs_and_is_freed_on_a_small_stack():
    program = """if True:
        import threading, opsmith
        def work():
            for runs in (True, False):
                x = y = opsmith.ones((), dtype=opsmith.float64, requires_grad=True)
                one = x.detach()
                for _ in range(500_000):
                    y = (y * one)[...]
                if runs:
                    y.backward()
                del y
                print(x.grad)
        threading.stack_size(512 * 1024)
        threading.Thread(target=work).start()
    """
    assert run(sys.executable, "-c", program).stdout == "tensor(1., dtype=opsmith.float64)\nNone\n"


def test_cycles_through_hooks_and_gradients_are_collected():
    x = leaf(1)
    x.register_hook(lambda g, held=x: None)
    (x * x).backward(create_graph=True)
    reference = weakref.ref(x)
    del x
    gc.collect()
    assert reference() is None


def test_threads_add_to_one_gradient():
    x = opsmith.ones(100_000, requires_grad=True)
    work = lambda: [(x * 2).sum().backward() for _ in range(20)]  # noqa: E731
    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert set(x.grad.tolist()) == {160}


def test_a_swap_takes_the_gradient_along():
    a, b = leaf(1, 2), opsmith.zeros(3)
    (a * 3).sum().backward()
    opsmith.utils.swap_tensors(a, b)
    assert (a.requires_grad, a.grad, b.requires_grad, b.grad.tolist()) == (
        False,
        None,
        True,
        [3, 3],
    )


def test_after_a_swap_the_gradient_goes_where_the_data_went():
    a, b = leaf(1, 2), leaf(5, 6, 7)
    loss = (a * a).sum()
    opsmith.utils.swap_tensors(a, b)
    loss.backward()
    assert (a.grad, b.grad.tolist()) == (None, [2, 4])


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda t: pickle.loads(pickle.dumps(t, 5))])
def test_a_copy_keeps_the_gradient(duplicate):
    x = leaf(1, 2)
    (x * 3).sum().backward()
    twin, of_result = duplicate(x), duplicate(x * 2)
    assert (twin.requires_grad, twin.grad.tolist()) == (True, [3, 3])
    assert (of_result.is_leaf, of_result.requires_grad) == (True, True)


def test_gradients_have_shapes_without_data():
    x = opsmith.ones(2, 3, device="meta", requires_grad=True)
    (x @ x.T).relu().sum().backward()
    assert (x.grad.shape, x.grad.is_meta) == ((2, 3), True)
