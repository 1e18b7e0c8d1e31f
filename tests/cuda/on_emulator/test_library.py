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


def test_a_kernel_on_the_gpu_returns_numbers():
    ongpu = import_module("ongpu")
    with cuda.stream(cuda.Stream(1)):
        t = opsmith.arange(12, device="cuda:1").reshape(3, 4)
        assert ongpu.ends(t.t()[1:, :2]) == (1, 7.0)
    with pytest.raises(ValueError, match="at most 2 dimensions"):
        ongpu.ends(t[None])
    with pytest.raises(ValueError, match=r"\[\.\.\., n\]"):
        ongpu.ends(t[0, 0])


def test_dynamic_sizes_fills_and_scratch_give_the_cpus_results():
    segments, random = import_module("segments"), np.random.default_rng(0)
    src, index = random.integers(-5, 5, (30, 4, 3)).astype(np.float32), random.integers(0, 9, 4)
    low = random.random((150, 2))
    for function, arguments in [
        (segments.scatter_max, (src, index, 1)),
        (segments.scatter_max, (src, index[:3], -1, None, 11)),
        (segments.scatter_max, (src[:, :0], index[:0], 1)),
        (segments.scatter_max, (src, index, 1, np.ones((30, 9, 3), np.float32))),
        (segments.scatter_max_backward, (src[0, :, 0], np.array([2, 9, 0, 4]), 0, 5)),
        (segments.nms, (np.hstack([low, low + 0.2]), low[:, 0].round(1), 0.2)),
        (segments.nms, (np.ones((0, 4)), np.ones(0), 0.2)),
    ]:
        with cuda.stream(cuda.Stream(1)):
            moved = [opsmith.tensor(a).cuda(1) if type(a) is np.ndarray else a for a in arguments]
            found, expected = (
                each if type(each) is tuple else (each,)
                for each in (function(*moved), function(*arguments))
            )
            assert {str(each.device) for each in found} == {"cuda:1"}
            assert [each.tolist() for each in found] == [each.tolist() for each in expected]
