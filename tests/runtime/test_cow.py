from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

import opsmith
from peers import evaluate

sizes = pytest.mark.parametrize("size", [4, 100_000])
WRITES = [
    "t.add_(1)",
    "view.fill_(1)",
    "t[::2].neg_().sub_(1)",
    "t.view(int32).fill_(1)",
    "exp(t, out=t)",
    "add(other, 1, out=t)",
    "t.__setitem__([0], 1)",
    "t.scatter_(0, tensor([0]), 1)",
    "t.uniform_(1, 2)",
    "t.numpy().fill(1)",
    "np.asarray(t).fill(1)",
    "memoryview(t).__setitem__(0, 1)",
    "torch.from_dlpack(t).fill_(1)",
    "frombuffer(t, dtype=uint8).fill_(1)",
]


@sizes
@pytest.mark.parametrize("write", WRITES)
@pytest.mark.parametrize("side", [0, 1])
def test_a_write_by_any_route_leaves_the_other_side_alone(size, write, side):
    original = opsmith.zeros(size)
    views = [original[:2]]
    pair = [original, original.lazy_clone()]
    views.append(pair[1][:2])
    assert pair[0].data_ptr() == pair[1].data_ptr()
    assert all(t.is_cow() for t in [*pair, *views])

    evaluate(write, t=pair[side], other=pair[1 - side], view=views[side], torch=torch)

    assert (bool(pair[side].any()), bool(views[side].any())) == (True, True)
    assert (bool(pair[1 - side].any()), bool(views[1 - side].any())) == (False, False)
    assert not any(t.is_cow() for t in pair)


@sizes
@pytest.mark.parametrize("export", [opsmith.Tensor.numpy, torch.from_dlpack, memoryview])
def test_an_earlier_export_keeps_its_tensor_and_never_reaches_the_clone(size, export):
    t = opsmith.zeros(size)
    exported = export(t)
    clone = t.lazy_clone()
    exported[0] = 5
    t[1] = 6
    assert (t[:2].tolist(), exported[1], clone[:2].tolist()) == ([5, 6], 6, [0, 0])
    del exported
    assert t.lazy_clone().is_cow()


def test_foreign_or_overlapping_memory_is_copied_at_once():
    array = np.zeros(2)
    clone = opsmith.from_numpy(array).lazy_clone()
    array += 1
    assert clone.tolist() == [0, 0]
    assert opsmith.ones(1).expand(2).lazy_clone().add_(1).tolist() == [2, 2]


@sizes
def test_reading_shares_on_and_the_last_sharer_copies_nothing(size):
    t = opsmith.arange(size)
    clones = [t.lazy_clone(), t[1::2].lazy_clone()]
    address = t.data_ptr()
    assert ((t + clones[0]).sum().item(), repr(t)[:7], t.tolist()[1]) == (
        size * (size - 1),
        "tensor(",
        1,
    )
    clones[1] += 1
    assert (clones[1][:2].tolist(), t.is_cow()) == ([2, 4], True)
    del clones
    assert (t.add_(1).data_ptr(), t[0].item()) == (address, 1)


def test_threads_may_clone_read_and_write_at_once():
    base, size = opsmith.ones(200_000), 200_000
    shared = [base.lazy_clone()]

    def work(number):
        for _ in range(150):
            clone = base.lazy_clone()
            assert clone.add_(number).sum().item() == (number + 1) * size
            # Others read this one while its memory moves and its twin dies.
            target, shared[0] = shared[0], opsmith.ones(size).lazy_clone()
            twin = shared[0].lazy_clone()
            target.mul_(1)
            del twin
            assert shared[0].sum().item() == size

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert base.sum().item() == size
