"""The emulator keeps CUDA's promises, and shows a program that counts on more."""

import threading

import numpy as np
import pytest

import opsmith
from emulated import NON_BLOCKING, PER_THREAD_STREAM, ask, call, contexts, read, status, write
from opsmith import cuda

NOT_READY, INVALID_DEVICE, INVALID_HANDLE = 600, 101, 400


def stream_of(kind):
    if kind in ("legacy", "per-thread"):
        return 0 if kind == "legacy" else PER_THREAD_STREAM
    return ask("cudaStreamCreateWithFlags", NON_BLOCKING if kind == "non-blocking" else 0)


@pytest.mark.parametrize(
    ("writer", "reader", "waits"),
    [
        ("legacy", "blocking", True),
        ("per-thread", "legacy", True),
        ("legacy", "non-blocking", False),
        ("non-blocking", "legacy", False),
        ("blocking", "per-thread", False),
    ],
)
def test_only_the_legacy_stream_and_blocking_ones_wait_for_each_other(writer, reader, waits):
    address, reading = ask("cudaMalloc", 4), stream_of(reader)
    write(address, [1], stream_of(writer))
    seen = read(address, 1, reading)
    assert seen[0] == 0
    call("cudaDeviceSynchronize")
    np.testing.assert_equal(seen, [1 if waits else np.nan])


def test_an_event_holds_the_work_before_it_and_none_after():
    first, second, event = cuda.Stream(), cuda.Stream(), cuda.Event()
    with cuda.stream(first):
        t = opsmith.ones(2, device="cuda")
        event.record()
        t += 1
    assert not event.query()
    second.wait_event(event)
    with cuda.stream(second):
        assert (t.tolist(), event.query(), first.query()) == ([1, 1], True, False)
    while not first.query():
        pass
    assert t.tolist() == [2, 2]


def test_memory_is_poison_before_its_allocation_and_after_its_release():
    other, t = stream_of("non-blocking"), opsmith.empty(2, device="cuda")
    address = t.data_ptr()
    write(address, [1, 1], other)
    call("cudaStreamSynchronize", other)
    assert np.isnan(t.tolist()).all()
    assert t.fill_(1).tolist() == [1, 1]
    late = read(address, 2, other)
    del t
    cuda.default_stream().synchronize()
    call("cudaStreamSynchronize", other)
    assert np.isnan(late).all()


def test_the_last_error_belongs_to_its_thread_and_stays_until_it_is_read():
    assert status("cudaSetDevice", 2) == INVALID_DEVICE
    write(ask("cudaMalloc", 4), [1], 0)
    assert status("cudaStreamQuery", 0) == NOT_READY
    seen = []
    other = threading.Thread(target=lambda: seen.append(status("cudaGetLastError")))
    other.start()
    other.join()
    seen += [status(f"cuda{verb}LastError") for verb in ("PeekAt", "Get", "Get")]
    assert seen == [0, INVALID_DEVICE, INVALID_DEVICE, 0]


def test_a_device_gets_its_context_when_it_is_set_or_used():
    assert (ask("cudaGetDeviceCount"), ask("cudaGetDevice"), contexts()) == (2, 0, [])
    event = ask("cudaEventCreateWithFlags", 0)
    assert contexts() == [0]
    call("cudaSetDevice", 1)
    assert (contexts(), status("cudaEventRecord", event, 0)) == ([0, 1], INVALID_HANDLE)
