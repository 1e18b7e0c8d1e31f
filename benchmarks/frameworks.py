"""`fastnorm.rms_norm` under torch and JAX, beside what one would write by hand."""

import ctypes
import timeit
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import torch

from .building import HERE, build_project, import_from
from .measure import Figure, cost_of, seconds_in_turns, seconds_per_call

jax: Any = import_module("jax")

_FASTNORM = HERE.parent / "examples" / "fastnorm"


def run(scratch: Path) -> Iterator[Figure]:
    build_project(_FASTNORM, scratch)
    fastnorm = import_from(scratch / "generated", "fastnorm")
    yield from _in_turns(fastnorm)
    yield _with_gradient(fastnorm)
    yield from _under_jax(fastnorm, _compile_handler(scratch))


def _in_turns(fastnorm: Any) -> Iterator[Figure]:
    """Nothing waits for idle threads, since nothing does in a model."""
    for rows in (256, 1024, 4096):
        names = {"norm": fastnorm.rms_norm, "add": torch.add, "x": torch.randn(rows, 1024)}
        statements = ["norm(x); add(x, x)", "norm(x)", "add(x, x)"]
        timers = [timeit.Timer(each, globals=names) for each in statements]
        count = 2**15 // rows
        rounds = [[timer.timeit(count) / count for timer in timers] for _ in range(15)]
        both, *apart = (sorted(samples)[len(samples) // 2] for samples in zip(*rounds, strict=True))
        work = f"rms_norm in turns with torch.add, {rows} x 1024"
        yield Figure(work, "us", both * 1e6, "apart", sum(apart) * 1e6, 1.1)


def _with_gradient(fastnorm: Any) -> Figure:
    class ByHand(torch.autograd.Function):
        @staticmethod
        def forward(context: Any, x: Any, weight: Any, eps: float) -> Any:
            context.save_for_backward(x, weight)
            context.eps = eps
            return fastnorm.rms_norm(x, weight, eps=eps)

        @staticmethod
        def backward(context: Any, grad: Any) -> Any:
            return *fastnorm.rms_norm_backward(grad, *context.saved_tensors, eps=context.eps), None

    x, weight = (torch.ones(4, requires_grad=True) for _ in range(2))
    names = {"x": x, "w": weight, "g": torch.ones(4), "grad": torch.autograd.grad}
    names |= {"norm": fastnorm.rms_norm, "by_hand": ByHand.apply}
    statements = ["grad(norm(x, w), (x, w), g)", "grad(by_hand(x, w, 1e-6), (x, w), g)"]
    mine, peer = seconds_per_call(statements, names)
    return Figure("a tiny call, forward and backward", "us", mine * 1e6, "by hand", peer * 1e6, 1.0)


def _compile_handler(scratch: Path) -> Any:
    csrc, library = HERE.parent / "csrc", scratch / "handler.so"
    folders = [csrc / "include", scratch / "generated/csrc/fastnorm", jax.ffi.include_dir()]
    sources = [HERE / "peers/handler.cpp", _FASTNORM / "kernels/rms_norm.cpp"]
    # The kernel's loops, compiled as for the library itself.
    objects = [*scratch.glob("CMakeFiles/fastnorm_kit.dir/**/unity_core*.o")]
    options = ["-std=c++20", "-O3", "-DNDEBUG", "-shared", "-fPIC", *(f"-I{f}" for f in folders)]
    cost_of("c++", *options, *sources, *objects, "-o", library)
    return ctypes.CDLL(str(library)).by_hand


def _under_jax(fastnorm: Any, handler: Any) -> Iterator[Figure]:
    jax.ffi.register_ffi_target("by_hand", jax.ffi.pycapsule(handler))

    def by_hand(x: Any, weight: Any) -> Any:
        return jax.ffi.ffi_call("by_hand", jax.ShapeDtypeStruct(x.shape, x.dtype))(
            x, weight, eps=1e-6
        )

    names: dict[str, Any] = {"ours": jax.jit(fastnorm.rms_norm), "by_hand": jax.jit(by_hand)}
    names |= {"eager": fastnorm.rms_norm, "plus": jax.jit(lambda x: x + 1)}
    pair = ["ours(x, w).block_until_ready()", "by_hand(x, w).block_until_ready()"]
    for work, shape in [("a tiny call under jit", (4,)), ("4096 x 1024 under jit", (4096, 1024))]:
        names |= {"x": jax.random.normal(jax.random.key(0), shape), "w": jax.numpy.ones(shape[-1])}
        results = (names[each](names["x"], names["w"]) for each in ("ours", "by_hand"))
        if not jax.numpy.allclose(*results):
            raise RuntimeError("the two handlers disagree")
        is_tiny = len(shape) == 1
        mine, peer = (
            seconds_per_call(pair, names)
            if is_tiny
            else seconds_in_turns([(s, names) for s in pair])
        )
        yield Figure(work, "us", mine * 1e6, "by hand", peer * 1e6, 1.05)
    names["x"] = jax.numpy.ones(4)
    statements = ["eager(x).block_until_ready()", "plus(x).block_until_ready()"]
    mine, peer = seconds_per_call(statements, names)
    yield Figure("a tiny eager JAX call", "us", mine * 1e6, "x + 1", peer * 1e6, 1.5)
