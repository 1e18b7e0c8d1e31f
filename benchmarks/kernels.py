"""The example's `rms_norm`, beside torch's."""

from collections.abc import Iterator
from pathlib import Path

import torch

from .building import HERE, build_ours, import_from
from .measure import Figure, seconds_per_call


def run(scratch: Path) -> Iterator[Figure]:
    example = HERE.parent / "examples" / "fastnorm"
    build_ours(scratch, example / "ops.yaml", *sorted(example.glob("kernels/*.cpp")))
    names = {
        "ours": import_from(scratch, "fastnorm").rms_norm,
        "theirs": torch.nn.functional.rms_norm,
        "x": torch.randn(4096, 1024),
        "w": torch.randn(1024),
    }
    statements = ["ours(x, w, eps=1e-6)", "theirs(x, (1024,), w, eps=1e-6)"]
    torch.testing.assert_close(*(eval(statement, names) for statement in statements))
    mine, peer = seconds_per_call(statements, names)
    yield Figure("rms_norm, 4096 x 1024 float32", "ms", mine * 1e3, "torch", peer * 1e3, 0.5)

    leaves = {name: names[name].clone().requires_grad_() for name in "xw"}
    names |= {**leaves, "grad": torch.autograd.grad, "g": torch.randn(4096, 1024)}
    statements = [f"grad({statement}, (x, w), g)" for statement in statements]
    torch.testing.assert_close(*(eval(s, names) for s in statements), rtol=1e-3, atol=1e-3)
    mine, peer = seconds_per_call(statements, names)
    yield Figure("the same, forward and backward", "ms", mine * 1e3, "torch", peer * 1e3, 0.6)
