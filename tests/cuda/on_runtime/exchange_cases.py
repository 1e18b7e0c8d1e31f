"""The runtime's tensors with other packages, on a real GPU."""

import pytest
import torch

import opsmith
from opsmith import cuda

needs_torch = pytest.mark.skipif(not torch.cuda.is_available(), reason="torch has no GPU")
SLOW_CYCLES = 100_000_000


@needs_torch
def test_dlpack_with_torch_keeps_the_streams_in_order():
    with torch.cuda.stream(torch.cuda.Stream()), cuda.stream(cuda.Stream()):
        theirs = torch.ones(4096, 4096, device="cuda")
        for _ in range(20):
            theirs = theirs @ theirs / 4096
        ours = opsmith.from_dlpack(theirs).add_(1)
        assert torch.from_dlpack(ours).mean().item() == 2
    assert ours.data_ptr() == theirs.data_ptr()


@needs_torch
def test_memory_outlives_the_work_of_torchs_stream():
    ours = opsmith.ones(1 << 20, device="cuda")
    with torch.cuda.stream(torch.cuda.Stream()):
        theirs = torch.from_dlpack(ours)
        torch.cuda._sleep(SLOW_CYCLES)
        total = theirs.sum()
        del ours, theirs
        opsmith.zeros(1 << 20, device="cuda")
        assert total.item() == 1 << 20


@needs_torch
def test_pinned_memory_of_torch_is_shared_on_the_cpu():
    theirs = torch.ones(2, pin_memory=True)
    ours = opsmith.from_dlpack(theirs)
    assert (ours.is_cpu, ours.data_ptr()) == (True, theirs.data_ptr())


@needs_torch
def test_a_tensor_of_torch_is_taken_from_a_gpu_that_is_not_current():
    if cuda.device_count() < 2:
        pytest.skip("there is one GPU")
    ours = opsmith.from_dlpack(torch.ones(2, device="cuda:1"))
    assert (ours.device.index, ours.tolist(), torch.cuda.current_device()) == (1, [1, 1], 0)


@needs_torch
def test_empty_cache_frees_memory_for_torch():
    opsmith.empty(1 << 30, dtype=opsmith.uint8, device="cuda")
    cuda.synchronize()
    before, _ = torch.cuda.mem_get_info()
    cuda.empty_cache()
    assert torch.cuda.mem_get_info()[0] - before >= 1 << 29


def test_fastnorm_and_its_gradients_agree_with_the_cpu():
    import fastnorm

    def results(device, function, package):
        leaves = [package.asarray(t, device=device, copy=True).requires_grad_() for t in inputs]
        result = function(*leaves)
        found = [result.detach(), *package.autograd.grad(result.cos().sum(), leaves)]
        return [torch.from_dlpack(each.cpu()) for each in found]

    inputs = torch.randn(5, 700, 3).transpose(1, 2), torch.randn(700)
    expected = results("cpu", lambda x, w: torch.rms_norm(x, (700,), w, 1e-6), torch)
    with cuda.stream(cuda.Stream()):
        actual = results("cuda", fastnorm.rms_norm, opsmith)
    torch.testing.assert_close(actual, expected, rtol=1e-4, atol=1e-4)
