"""Run by test_gpu.py, in a process whose fastnorm was built with CUDA."""

import fastnorm
import pytest
import torch

import opsmith

needs_torch = pytest.mark.skipif(not torch.cuda.is_available(), reason="torch has no GPU")


@pytest.mark.parametrize(
    "module", [opsmith, pytest.param(torch, marks=needs_torch)], ids=lambda m: m.__name__
)
def test_the_kernels_agree_with_torch(module):
    x, weight = torch.randn(5, 700, 3).transpose(1, 2), torch.randn(700)
    result = fastnorm.rms_norm(*(module.asarray(t, device="cuda") for t in (x, weight)))
    expected = torch.nn.functional.rms_norm(x, (700,), weight, eps=1e-6)
    torch.testing.assert_close(torch.from_dlpack(result.cpu()), expected)

    def gradients(package, function, device):
        leaves = [
            package.asarray(t, device=device, copy=True).requires_grad_() for t in (x, weight)
        ]
        found = package.autograd.grad(function(*leaves).cos().sum(), leaves)
        return [torch.from_dlpack(each.cpu()) for each in found]

    theirs = gradients(torch, lambda x, w: torch.nn.functional.rms_norm(x, (700,), w, 1e-6), "cpu")
    torch.testing.assert_close(
        gradients(module, fastnorm.rms_norm, "cuda"), theirs, rtol=1e-4, atol=1e-4
    )
