"""A torch tensor can lack memory, or let go of it or free it while it is borrowed."""

import pickle
import sys

import numpy as np
import pytest
import torch
from torch._subclasses import FakeTensorMode

import opsmith
from support import LIBRARIES, Meddler, run

# So many elements have pages of their own, which cannot be read once they are freed.
COUNT = 10**7
GONE = "torch has resized or moved it"
PARTINGS = ["x.set_()", "x.data = torch.ones(1)", "torch.utils.swap_tensors(x, torch.ones(1))"]


@pytest.mark.parametrize("parting", PARTINGS)
@pytest.mark.parametrize("share", [opsmith.from_dlpack, opsmith.asarray])
def test_an_import_outlives_the_tensors_hold_on_its_memory(share, parting):
    x = torch.ones(COUNT)
    t = share(x)
    exec(parting)
    assert t.sum().item() == COUNT


@pytest.mark.parametrize(
    "move", ["x.resize_(99)", "x.untyped_storage().resize_(0)", "x.share_memory_()"]
)
@pytest.mark.parametrize(
    "use",
    [
        "t + 1",
        "t.zero_()",
        "view.item()",
        "repr(t)",
        "t.numpy()",
        "memoryview(t)",
        "np.from_dlpack(t)",
        "pickle.dumps(t)",
        "opsmith.cat([other, t])",
        "opsmith.tensor([other, t])",
        "opsmith.from_dlpack(t)",
        "other[t]",
        "other[view:]",
        "sparse.to_dense()",
        "borrower.clone(t)",
    ],
)
def test_an_import_whose_memory_is_gone_is_refused(borrower, use, move):
    x = torch.ones(2, dtype=torch.int64)
    t, other = opsmith.from_dlpack(x), opsmith.arange(2)
    names = {"t": t, "view": t[1], "other": other, "borrower": borrower}
    names |= {"sparse": opsmith.sparse_coo_tensor(other[None], t), "opsmith": opsmith}
    names |= {"np": np, "pickle": pickle}
    eval(use, names)
    eval(move)
    with pytest.raises(ValueError, match=GONE):
        eval(use, names)


@pytest.mark.parametrize(
    "call",
    [
        lambda x, t, meddler: t.roll(meddler, [0, 0]),
        lambda x, t, meddler: opsmith.tensor([t, meddler]),
        lambda x, t, meddler: opsmith.tensor([x, meddler]),
        lambda x, t, meddler: opsmith.eye(2)[t, meddler],
    ],
)
def test_so_is_one_whose_memory_goes_while_later_arguments_are_read(call):
    x = torch.ones(2, dtype=torch.int64)
    with pytest.raises(ValueError, match=GONE):
        call(x, opsmith.from_dlpack(x), Meddler(lambda: x.untyped_storage().resize_(0)))


def test_a_resize_that_leaves_the_memory_in_place_is_harmless():
    x = torch.arange(4)
    t = opsmith.from_dlpack(x)
    x.resize_(2).add_(5)
    assert t.tolist() == [5, 6, 2, 3]


def test_a_large_tensor_whose_storage_is_too_short_is_refused(borrower):
    x = torch.ones(COUNT)
    x.untyped_storage().resize_(4)
    with pytest.raises(ValueError, match=GONE):
        borrower.clone(x)


class Wrapper(torch.Tensor):
    """Made as DTensor is: it has a shape and an offset, and its elements are elsewhere."""

    @staticmethod
    def __new__(cls, offset):
        return cls._make_wrapper_subclass(cls, (2, 4), strides=(4, 1), storage_offset=offset)

    @classmethod
    def __torch_dispatch__(cls, function, types, args, kwargs=None):
        raise NotImplementedError


def fake(start):
    with FakeTensorMode():
        return torch.ones(3, 4)[start:]


def with_storage_of(size, start):
    x = torch.ones(3, 4)[start:]
    x.untyped_storage().resize_(size)
    return x


WITHOUT_MEMORY = {
    "wrapper": lambda use, start: use(Wrapper(4 * start)),
    "fake": lambda use, start: use(fake(start)),
    "functional": lambda use, start: torch.func.functionalize(lambda a: use(a[start:]))(
        torch.ones(3, 4)
    ),
    "zero": lambda use, start: use(torch._efficientzerotensor((3, 4))[start:]),
    "freed": lambda use, start: use(with_storage_of(0, start)),
    "short": lambda use, start: use(with_storage_of(44, start)),
    "meta": lambda use, start: use(torch.ones(3, 4, device="meta")[start:]),
    "batched": lambda use, start: torch.vmap(lambda a: use(a[start:]))(torch.ones(2, 3, 4)),
}


@pytest.mark.filterwarnings("ignore:Accessing the data pointer of FakeTensor")
@pytest.mark.parametrize("start", [0, 1])
@pytest.mark.parametrize("use", ["view", "import", "copy"])
@pytest.mark.parametrize("kind", WITHOUT_MEMORY)
def test_a_tensor_without_its_memory_is_refused_at_any_offset(borrower, kind, use, start):
    """None of these goes through torch's dispatcher."""
    uses = {"view": borrower.tail, "import": opsmith.from_dlpack, "copy": opsmith.tensor}
    with pytest.raises(
        (ValueError, RuntimeError), match=f"has no memory|cannot lend|{GONE}|a view"
    ):
        WITHOUT_MEMORY[kind](uses[use], start)


@pytest.mark.usefixtures("borrower")
@pytest.mark.parametrize("has_table", [True, False])
def test_a_slice_of_a_dtensor_is_refused_with_or_without_the_exchange_table(has_table):
    program = f"""if True:
        import borrower, pytest, torch
        from torch.distributed.tensor import DTensor, init_device_mesh
        from torch.testing._internal.distributed.fake_pg import FakeStore
        if not {has_table}:
            torch.Tensor.__dlpack_c_exchange_api__ = None
        torch.distributed.init_process_group("fake", rank=0, world_size=1, store=FakeStore())
        x = torch.arange(12.0).view(3, 4)
        assert borrower.clone(x[1:]).equal(x[1:])
        with pytest.raises(ValueError, match="has no memory"):
            borrower.tail(DTensor.from_local(x, init_device_mesh("cpu", (1,)))[1:])
    """
    run(sys.executable, "-c", program, cwd=LIBRARIES)


@pytest.mark.usefixtures("borrower")
@pytest.mark.parametrize(
    "change", ["pass", "del torch._C._set_neg", "torch.inference_mode().__enter__()"]
)
def test_a_lazy_negation_is_told_whether_or_not_its_bit_can_be_found(change):
    program = f"""if True:
        import borrower, pytest, torch
        x = torch.tensor([1 + 2j])
        {change}
        assert borrower.clone(x.imag).tolist() == [2]
        with pytest.raises(ValueError, match="lazy negation"):
            borrower.tail(x.conj().imag)
        assert borrower.clone(x.conj().imag).tolist() == [-2]
    """
    run(sys.executable, "-c", program, cwd=LIBRARIES)


def test_a_write_to_a_lazy_clone_leaves_the_original_alone(borrower):
    x = torch.ones(3, dtype=torch.float64)
    assert borrower.twice_(torch._lazy_clone(x)).tolist() == [2] * 3
    assert x.tolist() == [1] * 3


@pytest.mark.parametrize(
    "write", ["twice_(t)", "twice_(t[1:])", "clone(x, out=t)", "axpy_(t, x)", "clear_([x, t])"]
)
def test_an_inference_tensor_is_written_only_in_inference_mode(borrower, write):
    with torch.inference_mode():
        t, other = (torch.ones(3, dtype=torch.float64) for _ in range(2))
    names = vars(borrower) | {"t": t, "x": torch.full_like(t, 5)}
    with pytest.raises(RuntimeError, match="inference tensor"):
        other.add_(1)
    with pytest.raises(ValueError, match="cannot write to an inference tensor"):
        eval(write, names)
    assert (borrower.clone(t).tolist(), names["x"].tolist()) == ([1] * 3, [5] * 3)
    with torch.inference_mode():
        eval(write, names)
    assert t[-1] != 1


@pytest.mark.parametrize("parting", PARTINGS)
@pytest.mark.usefixtures("borrower")
def test_another_thread_may_part_a_tensor_from_its_memory_during_a_kernel(parting):
    program = f"""if True:
        import sys, threading, borrower, torch
        sys.setswitchinterval(100)  # The other thread runs only once the call lets go of the GIL.
        def part():
            called.wait()
            {parting}
        for _ in range(5):
            x, called = torch.ones({COUNT}), threading.Event()
            (thread := threading.Thread(target=part)).start()
            called.set()
            result = borrower.clone(x)
            thread.join()
            assert result.numel() in (0, 1, {COUNT}) and (result == 1).all()
    """
    run(sys.executable, "-c", program, cwd=LIBRARIES)
