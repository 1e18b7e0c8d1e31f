"""The pool, and devices that have none."""

import numpy as np
import pytest

import opsmith
from emulated import ask, call, contexts, free_bytes, status
from opsmith import cuda

MIB = 1 << 20


def filled(mebibytes, device="cuda"):
    return opsmith.ones(mebibytes * MIB // 8, dtype=opsmith.int64, device=device)


def test_a_device_without_pools_works_and_gets_its_memory_back():
    status("mockRemovePools", 0)
    before, side = free_bytes(), cuda.Stream()
    t = opsmith.arange(6.0, device="cuda").view(2, 3)
    side.wait_stream(cuda.current_stream())
    with cuda.stream(side):
        totals = (t + 1).sum(0)
        del t
        assert totals.tolist() == (np.arange(6).reshape(2, 3) + 1).sum(0).tolist()
    del totals
    cuda.empty_cache()
    assert (free_bytes(), status("cudaPeekAtLastError")) == (before, 0)
    with pytest.raises(MemoryError, match="out of memory"):
        opsmith.empty(2**40, device="cuda")


def test_empty_cache_lets_another_package_have_what_was_freed():
    status("mockSetCapacity", 1, 4 * MIB)
    kept = filled(1, "cuda:1")
    with cuda.stream(cuda.Stream(1)):
        filled(2, "cuda:1")
    cuda.empty_cache()
    assert (contexts(), cuda.current_device()) == ([1], 0)
    call("cudaSetDevice", 1)
    call("cudaFree", ask("cudaMalloc", 3 * MIB))
    assert kept.sum().item() == kept.numel()


def test_freed_memory_is_kept_until_then():
    before = free_bytes()
    filled(1)
    cuda.synchronize()
    assert free_bytes() <= before - MIB


def test_empty_cache_touches_no_gpu_that_is_unused():
    cuda.empty_cache()
    assert cuda.is_available()
    cuda.empty_cache()
    assert contexts() == []


def test_an_allocation_waits_for_memory_that_is_about_to_be_free():
    status("mockSetCapacity", 0, 3 * MIB)
    with cuda.stream(cuda.Stream()):
        filled(2)
    assert filled(2)[-1].item() == 1


def test_cublas_gets_memory_that_the_pool_has_kept():
    t = opsmith.ones(2, 2, device="cuda")
    filled(1)
    cuda.synchronize()
    status("mockSetCapacity", 0, (1 << 30) - free_bytes())
    assert (t @ t).tolist() == [[2, 2], [2, 2]]
