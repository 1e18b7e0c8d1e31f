"""The cases that test_hostnpu.py runs with the example back end loaded."""

import ctypes
import pickle
import threading
from contextlib import contextmanager

import hostnpu
import numpy as np
import pytest

import opsmith
from opsmith import backends
from peers import evaluate

library = ctypes.CDLL(hostnpu.LIBRARY)


@contextmanager
def paused(stream):
    place = (stream.device.index, ctypes.c_void_p(stream.handle))
    library.hostnpu_set_paused(*place, True)
    try:
        yield
    finally:
        library.hostnpu_set_paused(*place, False)


def live_blocks():
    for device in ("npu:0", "npu:1") * 2:
        backends.synchronize(device)
    return library.hostnpu_live_blocks()


def test_the_name_and_the_methods_work():
    t = opsmith.arange(2).npu(1)
    assert (t.is_npu, t.is_cpu, t.cpu().is_npu, t.npu("npu:1") is t) == (True, False, False, True)
    assert repr(t) == "tensor([0, 1], device='npu:1')"
    assert backends.device_count("npu") == 2
    with pytest.raises(RuntimeError, match="named 'npu' already"):
        opsmith.utils.rename_privateuse1_backend("xpu")
    with pytest.raises(RuntimeError, match="loaded already"):
        backends.load(hostnpu.LIBRARY)


def test_an_operator_guards_its_tensors_device():
    t = opsmith.ones(2, device="npu:1")
    assert (str((t + t).device), str(backends.current_device("npu"))) == ("npu:1", "npu:0")
    with pytest.raises(NotImplementedError, match="sin has no kernel for npu"):
        t.sin()
    assert backends.current_device("npu").index == 0


def test_contexts_nest_restore_and_belong_to_their_thread():
    stream, seen = backends.Stream("npu:1"), []

    def look():
        index = opsmith.empty(0, device="npu").device.index
        seen.append((index, backends.current_stream("npu:1") == stream))

    def nest():
        with backends.stream(stream):
            look()
            with backends.device("npu:0"), backends.device(None), backends.stream(None):
                look()
            other = threading.Thread(target=look)
            other.start()
            other.join()
            raise KeyError

    with pytest.raises(KeyError):
        nest()
    look()
    assert seen == [(1, True), (0, True), (0, False), (0, False)]


def test_work_is_asynchronous_and_events_order_it():
    first, second, done = backends.Stream("npu"), backends.Stream("npu"), backends.Event(True)
    t, start = opsmith.zeros(3, device="npu"), backends.Event(True)
    backends.synchronize("npu")
    start.record(first)
    with paused(first):
        with backends.stream(first):
            t += 1
        done.record(first)
        second.wait_event(done)
        with backends.stream(second):
            u = t * 10
        assert (first.query(), second.query(), done.query(), t.tolist()) == (
            False,
            False,
            False,
            [0] * 3,
        )
    second.synchronize()
    assert (done.query(), u.tolist()) == (True, [10] * 3)
    assert start.elapsed_time(done) > 0


def test_memory_outlives_the_work_of_every_stream_that_used_it():
    before, side = live_blocks(), backends.Stream("npu")
    t = opsmith.ones(1000, device="npu")
    side.wait_stream(backends.current_stream("npu"))
    with paused(side):
        with backends.stream(side):
            total = t.sum()
        del t
        assert (backends.current_stream("npu").query(), library.hostnpu_live_blocks()) == (
            False,
            before + 2,
        )
    side.synchronize()
    assert total.item() == 1000
    del total
    assert live_blocks() == before


class Producer:
    def __init__(self, tensor, stream):
        self.tensor, self.stream, self.asked = tensor, stream, []

    def __dlpack__(self, **options):
        self.asked.append(options["stream"])
        with backends.stream(self.stream):
            return self.tensor.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.tensor.__dlpack_device__()


def test_dlpack_makes_the_importers_stream_wait():
    producing, importing = backends.Stream("npu:1"), backends.Stream("npu:1")
    with paused(producing):
        with backends.stream(producing):
            source = Producer(opsmith.ones(2, device="npu") + 1, producing)
        with backends.stream(importing):
            t = opsmith.from_dlpack(source)
            assert (t.data_ptr(), t.device, importing.query()) == (
                source.tensor.data_ptr(),
                producing.device,
                False,
            )
    with backends.stream(importing):
        assert t.tolist() == [2, 2]
    assert opsmith.asarray(source).tolist() == [2, 2]
    assert source.asked == [importing.handle, 1]
    assert np.from_dlpack(t, device="cpu").tolist() == [2, 2]


@pytest.mark.parametrize("source", ["cpu", "npu:0", "npu:1"])
@pytest.mark.parametrize("target", ["cpu", "npu:0"])
def test_copies_convert_broadcast_and_take_any_strides(source, target):
    array = np.arange(24).reshape(2, 3, 4)
    for pick in (np.s_[...], np.s_[0], np.s_[:, :1, ::-1], np.s_[1, 1, 1]):
        for dtype in (opsmith.int64, opsmith.float32):
            t = opsmith.zeros(4, 6, 2, dtype=dtype, device=target).T[:, ::2]
            t.copy_(opsmith.tensor(array, device=source)[pick])
            np.testing.assert_array_equal(
                t.numpy(force=True), np.broadcast_to(array[pick], t.shape)
            )


def test_numbers_and_one_element_on_the_cpu_join_any_device():
    t = opsmith.ones(2, device="npu")
    t += opsmith.tensor(2.0)
    t[1:] = t[:1] * 2
    t += t[0]
    assert (t.tolist(), float(t[0]), (1 - t).tolist()) == ([6, 9], 6, [-5, -8])


def test_tensors_swap_and_pickle_across_devices():
    a, b = opsmith.zeros(2), opsmith.ones(3, device="npu:1")
    opsmith.utils.swap_tensors(a, b)
    again = pickle.loads(pickle.dumps(a))
    assert (str(again.device), again.tolist(), b.is_cpu) == ("npu:1", [1] * 3, True)


@pytest.mark.parametrize(
    ("source", "error", "cause"),
    [
        ("t + ones(2)", ValueError, "'self' is on npu:0, but 'other' is on cpu"),
        ("t + t.npu(1)", ValueError, "npu:0, but 'other' is on npu:1"),
        ("neg(t, out=ones(2))", ValueError, "move one of them"),
        ("cat([t, ones(2)])", ValueError, "move one of them"),
        ("zeros(2, device='cpu', out=t)", ValueError, "'out' is on npu:0"),
        ("t.equal(ones(2))", ValueError, "move one of them"),
        ("t.npu(2)", ValueError, "no device npu:2"),
        ("t.numpy()", ValueError, r"call \.cpu\(\) first"),
        ("np.asarray(t)", ValueError, r"call \.cpu\(\) first"),
        ("memoryview(t)", BufferError, "no data on the CPU"),
        ("t.__dlpack__(stream=0)", ValueError, "'stream' must be"),
        ("t.__dlpack__(stream=12345)", ValueError, "no stream of npu:0"),
        ("t.sort()", NotImplementedError, "sort has no kernel for npu"),
        ("t[[0]]", NotImplementedError, "index has no kernel for npu"),
        ("empty(2**55, device='npu')", MemoryError, "out of memory"),
    ],
)
def test_nothing_falls_back_to_the_cpu(source, error, cause):
    with pytest.raises(error, match=cause):
        evaluate(source, t=opsmith.ones(2, device="npu"))


def test_a_library_without_a_kernel_for_it_refuses_the_tensor(fastnorm):
    with pytest.raises(ValueError, match="no back end"):
        fastnorm.rms_norm(opsmith.ones(2, device="npu"))
