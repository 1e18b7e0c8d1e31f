"""DLPack with other packages on a GPU."""

import ctypes
import threading

import pytest

import opsmith
from emulated import (
    DL_CUDA,
    DL_MANAGED,
    DL_PINNED,
    NON_BLOCKING,
    PER_THREAD_STREAM,
    Producer,
    ask,
    call,
    contexts,
    read,
)
from opsmith import cuda


@pytest.mark.parametrize("is_imported", [False, True], ids=["own", "imported"])
@pytest.mark.parametrize("consumer", ["foreign", "destroyed", "per-thread", "own", "default"])
def test_exported_memory_outlives_the_work_of_the_consumers_stream(consumer, is_imported):
    stream = {"per-thread": PER_THREAD_STREAM, "own": cuda.Stream().handle, "default": 1}.get(
        consumer
    ) or ask("cudaStreamCreateWithFlags", NON_BLOCKING)
    with cuda.stream(producing := cuda.Stream()):
        t = opsmith.arange(1.0, 4.0, device="cuda")
        if is_imported:
            t = opsmith.from_dlpack(Forwarder(t))
        held = [t.__dlpack__(stream=stream)]
    seen = read(t.data_ptr(), 3, stream)
    del t
    if consumer == "destroyed":
        call("cudaStreamDestroy", stream)
    # On another thread, 2 names another stream.
    deleter = threading.Thread(target=held.clear)
    deleter.start()
    deleter.join()
    producing.synchronize()
    cuda.synchronize()
    assert seen.tolist() == [1, 2, 3]


class Forwarder:
    def __init__(self, tensor):
        self.tensor = tensor

    def __dlpack__(self, **options):
        return self.tensor.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.tensor.__dlpack_device__()


@pytest.mark.parametrize("stream", [None, -1])
def test_the_host_does_not_wait_to_free_what_no_foreign_stream_was_given(stream):
    with cuda.stream(busy := cuda.Stream()):
        opsmith.ones(1, device="cuda")
    opsmith.ones(3, device="cuda").__dlpack__(stream=stream)
    assert not busy.query()


@pytest.mark.parametrize(
    ("allocator", "flags", "kind", "device"),
    [("cudaMallocManaged", [1], DL_MANAGED, "cuda:0"), ("cudaMallocHost", [], DL_PINNED, "cpu")],
    ids=["managed", "pinned"],
)
def test_managed_and_pinned_memory_are_shared(allocator, flags, kind, device):
    source = Producer(ask(allocator, 8, *flags), [1, 2], (kind, 0))
    t = opsmith.from_dlpack(source)
    assert (str(t.device), t.data_ptr(), (t + 1).tolist()) == (device, source.address, [2, 3])


def on_gpu_1():
    call("cudaSetDevice", 1)
    return Producer(ask("cudaMalloc", 8), [1, 2], (DL_CUDA, 1))


@pytest.mark.parametrize("importer", ["from_dlpack", "asarray", "tensor"])
def test_a_producer_is_asked_with_its_device_current(importer):
    source = on_gpu_1()
    call("cudaSetDevice", 0)
    t = getattr(opsmith, importer)(source)
    assert (str(t.device), t.tolist(), ask("cudaGetDevice")) == ("cuda:1", [1, 2], 0)


def test_torch_is_asked_with_its_own_current_device_changed():
    """After its first use of GPU 1, torch counts GPU 0 as current, whatever CUDA says."""
    import torch

    source, current, refusals = on_gpu_1(), [0], []

    def exchange(device):
        earlier, current[0] = current[0], device
        return earlier

    class OnGpu(torch.Tensor):
        __dlpack_device__ = staticmethod(source.__dlpack_device__)

        def __dlpack__(self, **options):
            if current != [1] or refusals:
                raise BufferError("refused")
            return source.__dlpack__(**options)

    # The C table would describe the tensor that really lies beneath.
    torch.Tensor.__dlpack_c_exchange_api__ = None
    torch.cuda._exchange_device = torch.cuda._maybe_exchange_device = exchange
    memory = (ctypes.c_float * 2).from_address(source.address)
    theirs = torch.frombuffer(memory, dtype=torch.float32).as_subclass(OnGpu)
    for importer in (opsmith.from_dlpack, opsmith.asarray):
        assert (importer(theirs).tolist(), current, contexts()) == ([1, 2], [0], [1])
    refusals.append(True)
    with pytest.raises(BufferError, match="refused"):
        opsmith.from_dlpack(theirs)
    assert current == [0]
