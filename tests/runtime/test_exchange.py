import gc
import hashlib
import sys
import weakref

import numpy as np
import pytest
import torch

import opsmith
from support import run


class Producer:
    """An array of a library that Opsmith knows nothing of."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return (1, 0)


class OldProducer(Producer):
    def __dlpack__(self, stream=None):
        return self.array.__dlpack__()


IMPORTS = {
    "from_numpy": opsmith.from_numpy,
    "from_dlpack": opsmith.from_dlpack,
    "versioned": lambda array: opsmith.from_dlpack(Producer(array)),
    "legacy": lambda array: opsmith.from_dlpack(OldProducer(array)),
}
EXPORTS = {
    "numpy": opsmith.Tensor.numpy,
    "buffer": np.asarray,
    "dlpack": np.from_dlpack,
    "torch": lambda t: torch.from_dlpack(t).numpy(),
}


@pytest.mark.parametrize("route", IMPORTS)
def test_an_import_shares_memory_and_keeps_its_owner_for_just_as_long(route):
    array = np.arange(3)
    t, owner = IMPORTS[route](array[::-1]), weakref.ref(array)
    assert t.tolist() == [2, 1, 0]
    t += 10
    del array
    assert owner().tolist() == [10, 11, 12]
    del t
    assert owner() is None


@pytest.mark.parametrize("route", EXPORTS)
def test_an_export_shares_memory_and_outlives_the_tensor(route):
    t = opsmith.Tensor([[1, 2, 3], [4, 5, 6]]).transpose(0, 1)
    array = EXPORTS[route](t)
    t *= 2
    t.__init__([0])
    del t
    gc.collect()
    assert array.tolist() == [[2, 8], [4, 10], [6, 12]]


@pytest.mark.parametrize("route", ["from_numpy", "versioned"])
def test_read_only_memory_stays_read_only(route):
    t = IMPORTS[route](np.frombuffer(b"abcd", np.uint8)).view(2, 2)
    assert (t + 1).tolist() == [[98, 99], [100, 101]]
    assert [EXPORTS[way](t).flags.writeable for way in ("numpy", "dlpack")] == [False, False]
    with pytest.raises(ValueError, match="read-only"):
        t.add_(1)
    with pytest.raises(BufferError, match="read-only"):
        t.__dlpack__()


def test_a_negative_stride_is_exported_as_a_copy_so_that_torch_survives():
    t = opsmith.from_numpy(array := np.arange(3)[::-1])
    assert torch.from_dlpack(t).tolist() == [2, 1, 0]
    assert np.shares_memory(t.numpy(), array)
    with pytest.raises(BufferError, match="negative stride"):
        np.from_dlpack(t, copy=False)


def test_an_export_follows_the_importers_options():
    t = opsmith.ones(2)
    assert not np.shares_memory(np.from_dlpack(t, copy=True), t.numpy())
    assert np.shares_memory(np.from_dlpack(t, device="cpu", copy=False), t.numpy())
    with pytest.raises(BufferError, match="is on cpu, and cannot be exported"):
        t.__dlpack__(dl_device=(2, 0))


@pytest.mark.parametrize("make", [np.arange, torch.arange, opsmith.arange])
@pytest.mark.parametrize("copy", [None, False, True])
def test_an_import_copies_only_if_it_is_told_to(make, copy):
    source = make(3)
    t = opsmith.from_dlpack(source, device="cpu", copy=copy)
    t[0] = 7
    assert (t.tolist(), source.tolist()) == ([7, 1, 2], [0 if copy else 7, 1, 2])


def test_an_import_to_another_device_is_a_copy():
    assert opsmith.from_dlpack(np.ones(2), device="meta").is_meta
    with pytest.raises(ValueError, match=r"'copy' is False, .* another device"):
        opsmith.from_dlpack(np.ones(2), device="meta", copy=False)


def test_a_consumer_of_plain_bytes_gets_only_contiguous_ones():
    t = opsmith.Tensor([[1, 2], [3, 4]], dtype=opsmith.uint8)
    assert hashlib.sha256(t).digest() == hashlib.sha256(b"\1\2\3\4").digest()
    with pytest.raises(BufferError, match="not contiguous"):
        hashlib.sha256(t.transpose(0, 1))


def test_a_bad_producer_is_refused():
    class Repeater:
        capsule = np.ones(1).__dlpack__()

        def __dlpack__(self):
            return self.capsule

    assert opsmith.from_dlpack(Repeater()).tolist() == [1]
    with pytest.raises(ValueError, match="not an unused DLPack capsule"):
        opsmith.from_dlpack(Repeater())
    with pytest.raises(ValueError, match="lazy negation"):
        opsmith.from_dlpack(torch.tensor([1j]).conj().imag)
    with pytest.raises(ValueError, match="NumPy has no bfloat16"):
        opsmith.ones(1, dtype=opsmith.bfloat16).numpy()


@pytest.mark.parametrize("step", ["from_numpy(t.numpy())", "from_dlpack(np.from_dlpack(t))"])
def test_a_long_chain_of_loans_is_freed_without_a_crash(step):
    program = f"""if True:
        import numpy as np, opsmith
        t = opsmith.ones(1)
        for _ in range(200_000):
            t = opsmith.{step}
        del t
        print("freed")
    """
    assert run(sys.executable, "-c", program).stdout == "freed\n"
