"""The gradient of a loop over a tensor's rows is right, and its cost is linear."""

import pytest
import torch

import opsmith
from opsmith.autograd import grad

LOOPS = {
    "iteration": "out = [row.sum() for row in y]",
    "select": "out = [y.select(0, i).sum() for i in range(n)]",
    "narrow": "out = [y.narrow(0, i, 2).sum() * i for i in range(n - 1)]",
    "slices": "out = [y[i : i + 3, None, 1:].sum() * i for i in range(n)]",
    "tensor index": "out = [y[i].sum() * i for i in m.arange(n)]",
    "assignment": "for i in range(1, n): y[i] = y[i - 1] / 2 + x[i]",
    "augmented": "for i in range(n): y[i] += x[i] * i",
    "write": "for i in range(n): y[i].mul_(i)",
    "outdated views": "out = [y[i] for i in range(n)]; y.mul_(2); out = [r.sum() for r in out]",
}
MAKERS = ["new_zeros", "new_empty", "zero_", "clone", "flip", "__add__", "copy_"]


def total_of(m, x, source, loop):
    names = {"m": m, "x": x, "n": len(x), "out": []}
    y = names["y"] = eval(source, names)
    exec(LOOPS[loop], names)
    return (m.stack([*names["out"], (y * y).sum()]).sum() * (1 + 2j)).real


def sample(m, rows, dtype):
    values = m.arange(rows * 4, dtype=m.float64).view(rows, 4) / rows
    return (values * (1 - 1j) if dtype == "complex" else values).requires_grad_()


@pytest.mark.parametrize("dtype", ["real", "complex"])
@pytest.mark.parametrize(
    "source", ["x * 1", "(x.T.contiguous() * 1).T", "m.cat([x, x], 1)[:, 3:7]"]
)
@pytest.mark.parametrize("loop", LOOPS)
def test_the_first_and_second_derivatives_are_torchs(loop, source, dtype):
    found = []
    for m in (opsmith, torch):
        x = sample(m, 5, dtype)
        total = total_of(m, x, source, loop)
        (first,) = m.autograd.grad(total, x, retain_graph=True)
        (recorded,) = m.autograd.grad(total, x, create_graph=True)
        (second,) = m.autograd.grad((recorded * recorded).real.sum(), x)
        found.append([torch.tensor(each.tolist()) for each in (first, recorded, second)])
    torch.testing.assert_close(*found)


@pytest.mark.parametrize("loop", LOOPS)
def test_the_elements_that_a_pass_makes_grow_as_the_rows_do(monkeypatch, loop):
    made = []

    def counted(method):
        def call(*args, **kwargs):
            result = method(*args, **kwargs)
            made.append(result.numel())
            return result

        return call

    x = sample(opsmith, 300, "real")
    total = total_of(opsmith, x, "x * 1", loop)
    for name in MAKERS:
        monkeypatch.setattr(opsmith.Tensor, name, counted(getattr(opsmith.Tensor, name)))
    total.backward()
    assert 0 < sum(made) < 20 * x.numel()


def test_no_gradient_that_others_can_see_is_changed():
    x = opsmith.ones(3, requires_grad=True)
    y, seed, seen = x * 1, opsmith.tensor([1.0, 2.0, 3.0]), []
    y[0] = y[1]
    y.register_hook(seen.append)
    y[1] = y[2]
    y.retain_grad()
    y.backward(seed, retain_graph=True)
    assert [each.tolist() for each in (seed, y.grad, *seen)] == [[1, 2, 3], [1, 2, 3], [1, 0, 5]]
    assert x.grad.tolist() == [0, 1, 5]
    assert [each.tolist() for each in grad(y * 1, [y, x], seed)] == [[1, 2, 3], [0, 1, 5]]
