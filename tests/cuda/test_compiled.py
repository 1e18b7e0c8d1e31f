"""What nvcc builds, on a machine without a GPU."""

import shutil
import sys

import pytest

from support import ROOT, cmake_build, run

needs_nvcc = pytest.mark.skipif(not shutil.which("nvcc"), reason="there is no nvcc")

ASK = """if True:
    import opsmith
    print(opsmith.cuda.is_available(), opsmith.cuda.device_count())
    build = lambda: opsmith.tensor(1, device="cuda:0")
    for ask in (opsmith.ones(1).cuda, build, opsmith.cuda.Stream):
        try:
            ask()
        except (RuntimeError, ValueError) as error:
            print(error)
"""


def test_a_runtime_without_cuda_says_so():
    first, *errors = run(sys.executable, "-c", ASK).stdout.splitlines()
    assert (first, len(errors)) == ("False 0", 3)
    assert all("built without OPSMITH_CUDA=ON" in error for error in errors)


@needs_nvcc
@pytest.mark.long
def test_the_back_end_links_and_names_a_missing_gpu():
    # Nothing runs this code, and optimising it would take half of the time.
    hasty = "-Ofc=max" if "--Ofast-compile" in run("nvcc", "--help").stdout else ""
    run("make", "cuda", "CUDA_BUILD=build/test-cuda", cwd=ROOT, env={"CUDAFLAGS": hasty})
    env = {
        "OPSMITH_CUDA_LIBRARY": ROOT / "build/test-cuda/csrc/runtime/cuda/libopsmith_cuda.so",
        "CUDA_VISIBLE_DEVICES": "",
    }
    first, *errors = run(sys.executable, "-c", ASK, env=env).stdout.splitlines()
    assert (first, len(errors)) == ("False 0", 3)
    assert all("no GPU can be used" in error and "CUDA" in error for error in errors)


@needs_nvcc
@pytest.mark.parametrize(
    ("name", "call", "printed"),
    [
        ("fastnorm", "rms_norm(np.full(2, 3.0), eps=0)", "[1. 1.]"),
        pytest.param(
            "segments", "nms(np.ones((1, 4)), np.ones(1), 0)", "[0]", marks=pytest.mark.long
        ),
    ],
)
def test_a_library_with_cuda_kernels_links_and_still_runs_on_the_cpu(name, call, printed):
    options = f"-D{name.upper()}_CUDA=ON", "-DCMAKE_CUDA_ARCHITECTURES=80"
    folder = cmake_build(ROOT / "examples" / name, f"{name}-cuda", *options)
    program = f"import {name}, numpy as np; print({name}.{call})"
    assert run(sys.executable, "-c", program, cwd=folder / "generated").stdout == f"{printed}\n"
    (module,) = folder.glob(f"generated/{name}/_C.*")
    assert f"{call.partition('(')[0]}_cuda".encode() in module.read_bytes()
