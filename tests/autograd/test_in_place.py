"""Hooks and kept gradients of a tensor that is then changed in place."""

import pytest
import torch

import opsmith
from opsmith.autograd import gradcheck
from peers import leaf

REBINDINGS = [
    "y.squeeze_()",
    "y.unsqueeze_(0)",
    "y.transpose_(0, 2)",
    "y.squeeze_(1).t_()",
    "y.as_strided_((3, 2), (1, 3))",
]
WRITES = ["y.mul_(2)", "y[0].mul_(2)", "y[1] = 5", "y.copy_(x * x)", "y += x", "v.mul_(2)"]


def observe(m, source, changes, watch_first):
    names = {"x": m.arange(6.0).view(2, 1, 3).requires_grad_()}
    y = names["y"] = eval(source, names)
    names["v"], seen = y[1], []

    def watch():
        if m is opsmith:
            y.retain_grad()
        y.register_hook(lambda grad: seen.append(grad.tolist()))

    for step in [watch, *changes] if watch_first else [changes[0], watch, *changes[1:]]:
        exec(step, names) if isinstance(step, str) else step()
    if m is torch:  # Asked earlier, it would give `grad` the shape that `y` had then.
        y.retain_grad()
    (y * m.arange(6.0).view(y.shape)).sum().backward()
    return y.grad.tolist(), names["x"].grad.tolist(), seen


@pytest.mark.parametrize("watch_first", [True, False])
@pytest.mark.parametrize(
    "changes",
    [
        *([each] for each in REBINDINGS + WRITES),
        *([first, second] for first in REBINDINGS for second in ("y[0].mul_(2)", "v.mul_(2)")),
        *(["y.mul_(2)", second] for second in REBINDINGS),
    ],
    ids=str,
)
def test_hooks_and_retained_gradients_are_as_in_torch(changes, watch_first):
    ours, theirs = (observe(m, "x * 1", changes, watch_first) for m in (opsmith, torch))
    assert ours == theirs


@pytest.mark.parametrize("change", REBINDINGS + WRITES)
def test_a_view_retains_its_gradient_as_in_torch(change):
    ours, theirs = (observe(m, "(x * 1)[:]", [change], True) for m in (opsmith, torch))
    assert ours[:2] == theirs[:2]


@pytest.mark.parametrize("change", ["y.mul_(2)", "y[0].mul_(2)", "base.mul_(2)", "y.unsqueeze_(0)"])
@pytest.mark.parametrize("source", ["base", "base[:]"])
def test_a_gradient_that_was_kept_already_stays(source, change):
    names = {"base": leaf(1, 2) * 1}
    y = names["y"] = eval(source, names)
    y.retain_grad()
    (y * 3).sum().backward(retain_graph=True)
    exec(change, names)
    assert (y.grad.shape, y.grad.flatten().tolist()) == (y.shape, [3, 3])
    (y * 4).sum().backward()
    assert y.grad.flatten().tolist() == [7, 7]


def test_a_leaf_keeps_its_hooks_and_gradient_when_it_is_transposed():
    weights = opsmith.tensor([[1.0, 2.0], [3.0, 4.0]])
    x, seen = opsmith.ones(2, 2, requires_grad=True), []
    x.register_hook(lambda grad: seen.append(grad.tolist()))
    (x * weights).sum().backward()
    recorded_earlier, row = (x * weights).sum(), x[0]
    with opsmith.no_grad():
        x.t_()
    assert (x.is_leaf, x.requires_grad, x.grad.tolist()) == (True, True, [[1, 3], [2, 4]])
    (recorded_earlier + (x * 10).sum()).backward()
    assert x.grad.tolist() == [[12, 16], [14, 18]]
    assert seen == [[[1, 2], [3, 4]], [[11, 13], [12, 14]]]
    with pytest.raises(RuntimeError, match="a view of a leaf"):
        row.mul_(2)


def test_a_rearrangement_under_no_grad_keeps_the_history():
    x, plain = leaf(1, 2), opsmith.ones(2, dtype=opsmith.float64)
    y = x * 2
    with opsmith.no_grad():
        y.unsqueeze_(1)
        plain.unsqueeze_(1)
    plain.mul_(y).sum().backward()
    assert x.grad.tolist() == [2, 2]


def test_views_of_what_a_tensor_no_longer_sees_keep_their_gradient():
    def function(x):
        y = x * 1
        rest = y[1:]
        y.as_strided_((2,), (1,))
        y.mul_(x[:2])
        rest.mul_(3)
        return y.sum() + (rest * rest).sum()

    assert gradcheck(function, leaf(1, 2, 3))


@pytest.mark.parametrize("use", ["s @ v", "s.to_dense()", "s * 2", "s.values()", "s.t()", "s.t_()"])
@pytest.mark.parametrize("write", ["s.values().mul_(w)", "values[0] = w[0]"])
@pytest.mark.parametrize("layout", ["coo", "csr"])
def test_sparse_values_that_came_to_require_grad_are_refused(layout, write, use):
    values = opsmith.ones(2, dtype=opsmith.float64)
    parts = {"coo": [[[0, 1], [0, 1]]], "csr": [[0, 1, 2], [0, 1]]}[layout]
    s = getattr(opsmith, f"sparse_{layout}_tensor")(*parts, values)
    names = {"s": s, "values": values, "w": leaf(2, 1), "v": leaf(1, 1)}
    exec(write, names)
    with pytest.raises(ValueError, match="no gradient reaches a sparse tensor"):
        eval(use, names)
    assert "[2., 1.]" in repr(s)
    (s.detach() @ names["v"]).sum().backward()
    assert names["v"].grad.tolist() == [2, 1]


@pytest.mark.parametrize("copy", [None, True])
@pytest.mark.parametrize("dtype", [None, opsmith.float32])
@pytest.mark.parametrize("wanted", [None, False, True])
def test_asarray_requires_grad_as_it_is_told(wanted, dtype, copy):
    w = leaf(1, 2)
    result = opsmith.asarray(w, dtype=dtype, copy=copy, requires_grad=wanted)
    assert (result.requires_grad, w.requires_grad) == (wanted is not False, True)
    assert (result.data_ptr() == w.data_ptr()) == (not dtype and not copy)
    (result * w).sum().backward()
    assert w.grad.tolist() == ([1, 2] if wanted is False else [2, 4])
