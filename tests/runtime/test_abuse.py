"""Long runs, damaged input, interruptions, and code that runs in the middle of a call."""

import ctypes
import gc
import io
import os
import pickle
import random
import signal
import sys
from contextlib import contextmanager, suppress

import numpy as np
import pytest
import torch

import opsmith
from support import Meddler

CALLS = [
    "t + t",
    "t.add(1.5, alpha=big)",
    "t.max(0)",
    "t[[0, 1], None, 1:]",
    "opsmith.cat([t, t]).split(1)",
    "opsmith.tensor([a, a]).numpy()",
    "opsmith.from_dlpack(t).lazy_clone().zero_()",
    "t.__dlpack__()",
    "memoryview(t)",
    "opsmith.from_dlpack(p) + 1",
    "opsmith.autograd.grad((w * t).sum(), w)",
    "(w * 1)[0].mul_(w[1])",
    "(s + s).to_sparse_csr() @ t.T",
    "fastnorm.minmax(a, 0)",
    "fastnorm.rms_norm(t)",
    "fastnorm.pad(p, 1)",
]
FAILING = [
    "t.add(name)",
    "t.add(t, wrong=big)",
    "t.view(big, 7)",
    "t[[9]]",
    "opsmith.cat([t, a])",
    "opsmith.tensor([a, [big]])",
    "w.add_(t)",
    "s.exp()",
    "opsmith.sparse_coo_tensor([[5]], a[0, :1], (2,))",
    "fastnorm.rms_norm(a, a)",
]


class MallocInfo(ctypes.Structure):
    _fields_ = [(f"field{i}", ctypes.c_size_t) for i in range(10)]


def bytes_in_use():
    report = ctypes.CDLL(None).mallinfo2
    report.restype = MallocInfo
    return report().field7


@pytest.mark.skipif(sys.platform != "linux", reason="it asks glibc's allocator")
@pytest.mark.long
def test_a_million_calls_leak_no_memory_and_no_references(fastnorm):
    t = opsmith.ones(2, 3)
    operands = {"t": t, "w": t.clone().requires_grad_(), "s": t.to_sparse(), "a": t.clone().numpy()}
    operands |= {"p": torch.ones(2), "big": 10**9 + 7, "name": "".join(["no", "number"])}
    names = {"opsmith": opsmith, "fastnorm": fastnorm, **operands}
    calls = [(eval(f"lambda: {text}", names), text in FAILING) for text in CALLS + FAILING]
    watched = [*operands.values(), opsmith.Tensor, opsmith.float32, ValueError, TypeError]

    def state_after(rounds):
        for _ in range(rounds):
            for call, fails in calls:
                try:
                    call()
                except (TypeError, ValueError, IndexError, RuntimeError):
                    assert fails
                else:
                    assert not fails
        gc.collect()
        return [*map(sys.getrefcount, watched)], sys.getallocatedblocks(), bytes_in_use()

    before, after = state_after(200), state_after(10**6 // len(calls))

    # A leak in just one kind of call would be 40,000 blocks.
    assert after[0] == before[0]
    assert after[1] - before[1] < 2000
    assert after[2] - before[2] < 200_000


@pytest.mark.parametrize(
    "replacement", ["empty(0)", "ones(3, 3, 3).to(int8)", "eye(9).to_sparse()"]
)
@pytest.mark.parametrize(
    "text",
    [
        "t.roll(meddler, [0, 1])",
        "t[t.to(int64), meddler]",
        "t.__setitem__(meddler, t[:2])",
        "tensor([t[0], t[1], meddler, t])",
        "tensor([t, [meddler] * 50])",
        "t.new_tensor(meddler)",
        "sparse_coo_tensor([meddler], t)",
        "t.to_sparse_bsr(meddler)",
        "[y := t.requires_grad_() * t, y.register_hook(lambda g: g * meddler[0]), y.backward(y)]",
    ],
)
def test_a_swap_in_the_middle_of_a_call_gives_a_result_or_an_error(text, replacement):
    t, names, swaps = opsmith.zeros(50, 2), vars(opsmith).copy(), []

    def swap():
        swaps.append(opsmith.utils.swap_tensors(t, eval(replacement, names)))

    with suppress(ValueError, IndexError, NotImplementedError):
        repr(eval(text, names | {"t": t, "meddler": Meddler(swap)}))
    assert swaps
    assert t.shape == eval(replacement, names).shape


def test_a_borrowed_array_that_is_resized_while_other_arguments_are_read_is_seen_anew(borrower):
    for x, resize in (
        (a := np.ones((2, 2)), lambda: a.resize((300, 300), refcheck=False)),
        (t := torch.ones(2, 2), lambda: t.resize_(300, 300)),
    ):
        assert borrower.sized(x, Meddler(resize), 1).shape == (300, 0, 90_000, 4, 2)


class OnlyTensors(pickle._Unpickler):
    """In Python, since the one in C fills a table as long as the largest index that it reads."""

    def find_class(self, module, name):
        if module not in ("opsmith", "opsmith._pickling") or name not in (
            "Tensor",
            "rebuild",
            "rebuild_sparse",
        ):
            raise pickle.UnpicklingError(name)
        return super().find_class(module, name)


@pytest.mark.parametrize("layout", ["strided", "sparse_coo", "sparse_bsc"])
def test_a_corrupt_pickle_is_an_error_or_a_tensor_that_can_be_used(layout):
    t, chooser, outcomes = opsmith.arange(12.0).view(3, 4).T, random.Random(0), set()
    if layout != "strided":
        t = t.to_sparse(
            layout=opsmith.layout(layout), blocksize=(2, 1) if "bsc" in layout else None
        )
    whole = pickle.dumps(t, 4)
    for _ in range(5000):
        damaged = bytearray(whole)
        damaged[chooser.randrange(len(whole))] ^= 1 << chooser.randrange(8)
        try:
            loaded = OnlyTensors(io.BytesIO(damaged)).load()
            if isinstance(loaded, opsmith.Tensor) and loaded.numel() < 10**4:
                repr((loaded, (loaded.to_dense() + loaded).sum()))
            outcomes.add("opened")
        except Exception as error:
            outcomes.add(type(error).__name__)
    assert {"opened", "UnpicklingError"} <= outcomes
    assert "SystemError" not in outcomes


@contextmanager
def interrupted():
    """As by Ctrl-C, once the process has worked for a moment."""
    earlier = signal.signal(signal.SIGVTALRM, lambda *_: os.kill(os.getpid(), signal.SIGINT))
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    gc.disable()  # Hypothesis has a callback there, which would swallow the exception.
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        gc.enable()
        signal.signal(signal.SIGVTALRM, earlier)
        signal.signal(signal.SIGINT, handler)


@pytest.mark.parametrize(
    "job",
    [
        "[x @ x for _ in range(10**6)]",
        "[y.backward(retain_graph=True) for _ in range(10**6)]",
        "opsmith.zeros(1).expand(10**4, 10**4, 0).tolist()",
        "opsmith.tensor([[[()] * 10**4] * 10**4] * 10**4)",
    ],
)
def test_ctrl_c_ends_a_long_job_and_leaves_all_usable(job):
    y = w = opsmith.ones((), requires_grad=True)
    for _ in range(1000):
        y = y * 1
    with interrupted():
        eval(job, {"opsmith": opsmith, "x": opsmith.ones(300, 300), "y": y})
    assert opsmith.autograd.grad(y * 2, w)[0].item() == 2


def test_two_libraries_keep_their_classes_apart_and_share_memory(owner, aten, fastnorm):
    t, other = opsmith.ones(2), owner.Tensor([1.0, 2.0])
    assert len({opsmith.Tensor, owner.Tensor, aten.Tensor}) == 3
    for call in (lambda: t.add(other), lambda: aten.add(t, t), lambda: t.to(owner.float32)):
        with pytest.raises(TypeError, match=r"argument '(other|input|dtype)' must be"):
            call()
    fastnorm.scale_(opsmith.from_dlpack(other), 2)
    assert other.tolist() == [2, 4]
