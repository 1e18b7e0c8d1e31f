"""A library's kernels on a stand-in for CuPy, which behaves as CuPy does in all that they meet."""

import sys
from importlib import import_module
from types import SimpleNamespace

import pytest

import emulated
import opsmith
from opsmith import cuda


class Array:
    """Its memory is a tensor of the runtime, whose current stream stays the default one."""

    def __init__(self, tensor):
        self.tensor = tensor

    def __dlpack__(self, *, stream=None, max_version=None):
        # With any other, CuPy has that stream wait for its current one.
        assert stream == -1
        return self.tensor.__dlpack__(stream=-1, max_version=max_version)

    def __setitem__(self, key, value):
        assert key is ...
        with cuda.stream(STREAMS[self.tensor.device.index]):
            self.tensor[...] = value.tensor if isinstance(value, Array) else value

    def tolist(self):
        STREAMS[self.tensor.device.index].synchronize()
        return self.tensor.tolist()


STREAMS, ALLOCATED = {}, []


def empty(shape, dtype):
    """As in CuPy, the device is CUDA's current one, and the memory belongs to its stream."""
    index = emulated.ask("cudaGetDevice")
    with cuda.stream(STREAMS[index]):
        tensor = opsmith.empty(shape, dtype=getattr(opsmith, dtype), device=f"cuda:{index}")
    ALLOCATED.append(Array(tensor))
    return ALLOCATED[-1]


def arange(count):
    STREAMS.update({index: cuda.Stream(index) for index in range(2)})
    streams = SimpleNamespace(
        get_current_stream=lambda i: SimpleNamespace(ptr=STREAMS[i].cuda_stream)
    )
    module = sys.modules["cupy"] = type(sys)("cupy")
    vars(module).update(ndarray=Array, empty=empty, cuda=streams)
    array = Array(opsmith.arange(count, device="cuda:1"))
    cuda.synchronize(1)
    return array


def test_a_kernel_runs_on_cupys_stream_into_cupys_memory():
    ongpu, x = import_module("ongpu"), arange(3)
    result = ongpu.reverse(x)
    assert [result] == ALLOCATED
    assert (result.tolist(), str(result.tensor.device)) == ([2, 1, 0], "cuda:1")
    assert ongpu.last(x).tolist() == [2, 7]
    assert [each.tensor.shape for each in ALLOCATED] == [(3,), (2,), (1,)]
    assert ongpu.reverse(x, out=x).tolist() == [2, 1, 0]
    ongpu.note_place(x)
    assert x.tolist()[:2] == [1, STREAMS[1].cuda_stream]
    assert emulated.ask("cudaGetDevice") == 0


def test_an_operator_without_a_cuda_kernel_is_refused():
    with pytest.raises(ValueError, match="cuda:1, but the operator runs only on the CPU"):
        import_module("ongpu").first(arange(3))
