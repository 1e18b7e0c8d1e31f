"""A library's own CUDA kernels."""

from importlib import import_module

import numpy as np
import pytest

import opsmith
from opsmith import cuda


def test_a_library_runs_its_kernel_on_the_arrays_device_and_stream():
    ongpu = import_module("ongpu")
    t, stream = opsmith.arange(3, device="cuda:1"), cuda.Stream(1)
    result = ongpu.reverse(t)
    assert (result.tolist(), result.device) == ([2, 1, 0], t.device)
    assert ongpu.reverse(t, out=t).tolist() == [2, 1, 0]
    with cuda.stream(stream), cuda.device(0):
        ongpu.note_place(t)
        assert cuda.current_device() == 0
    stream.synchronize()
    assert t[:2].tolist() == [1, stream.cuda_stream]
    ongpu.note_place(array := np.arange(2))
    assert array[0] == -1
    with pytest.raises(NotImplementedError, match="reverse has no kernel for cpu"):
        ongpu.reverse(array)
    with pytest.raises(ValueError, match="cuda:1, but the operator runs only on the CPU"):
        ongpu.first(t)
    with pytest.raises(ValueError, match="move one of them"):
        ongpu.reverse(t, out=t.cuda(0))
