"""fastnorm's kernels on torch's tensors. Nothing here may import the runtime."""

import os
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

import fastnorm
import pytest
import torch

DEVICE = os.environ["OPSMITH_TEST_DEVICE"]
needs_gpu = pytest.mark.skipif(DEVICE == "cpu", reason="this is a rehearsal")


def inputs(shape=(5, 3, 700), dtype=torch.float32):
    """An `x` whose rows are strided, and a weight."""
    options = {"dtype": dtype, "generator": torch.Generator().manual_seed(0)}
    x = torch.randn(shape[::-1], **options).permute(*reversed(range(len(shape))))
    return x.to(DEVICE), torch.randn(shape[-1], **options).to(DEVICE)


def plain(x, weight):
    return x * torch.rsqrt((x * x).mean(-1, keepdim=True) + 1e-6) * weight


def with_gradients(function, *arguments):
    leaves = [each.detach().requires_grad_() for each in arguments]
    result = function(*leaves)
    return [result.detach(), *torch.autograd.grad(result.cos().sum(), leaves)]


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64], ids=str)
@pytest.mark.parametrize("shape", [(5, 3, 700), (3,), (300, 31), (2, 5000), (0, 4)], ids=str)
def test_results_and_gradients_agree_with_torch(shape, dtype):
    arguments = inputs(shape, dtype)
    tolerance = 1e-3 if dtype == torch.float32 else 1e-10
    torch.testing.assert_close(
        with_gradients(fastnorm.rms_norm, *arguments),
        with_gradients(plain, *arguments),
        rtol=tolerance,
        atol=tolerance,
    )


def test_a_new_thread_can_call():
    arguments = inputs()
    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(fastnorm.rms_norm, *arguments).result()
    torch.testing.assert_close(result, plain(*arguments))


def test_a_compiled_function_runs_the_kernels():
    import_module("fastnorm.torch")
    compiled = torch.compile(
        lambda x, weight: fastnorm.rms_norm(x, weight), backend="aot_eager", fullgraph=True
    )
    torch.testing.assert_close(
        with_gradients(compiled, *inputs()), with_gradients(plain, *inputs()), rtol=1e-3, atol=1e-3
    )


@needs_gpu
def test_the_kernel_runs_on_torchs_current_stream():
    x, weight = inputs()
    late = torch.zeros_like(x)
    # The first launch loads the kernel, which may wait for the whole device.
    fastnorm.rms_norm(late, weight)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(100_000_000)
        result = fastnorm.rms_norm(late.copy_(x), weight)
        torch.testing.assert_close(result, plain(x, weight))


@needs_gpu
def test_a_cuda_graph_captures_the_kernel():
    x, weight = inputs()
    fastnorm.rms_norm(x, weight)
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        result = fastnorm.rms_norm(x, weight)
    x.add_(1)
    graph.replay()
    torch.testing.assert_close(result, plain(x, weight))


@needs_gpu
def test_the_kernel_runs_on_a_gpu_that_is_not_current():
    if torch.cuda.device_count() < 2:
        pytest.skip("there is one GPU")
    arguments = [each.to("cuda:1") for each in inputs()]
    torch.testing.assert_close(fastnorm.rms_norm(*arguments), plain(*arguments))
    assert torch.cuda.current_device() == 0


@needs_gpu
def test_errors_name_their_cause_and_leave_the_gpu_usable():
    x, weight = inputs()
    with pytest.raises(ValueError, match="move one of them"):
        fastnorm.rms_norm(x, weight.cpu())
    with pytest.raises(ValueError, match="runs only on the CPU"):
        fastnorm.minmax(x, 0)
    torch.testing.assert_close(fastnorm.rms_norm(x, weight), plain(x, weight))
