import sys
from pathlib import Path

import pytest

from support import PYTORCH_FILE, ROOT, build_and_import

pytest_plugins = ["scheduling"]

_FIXTURES = Path(__file__).parent / "libraries"


def _global_state(opsmith):
    return {
        "the default dtype": opsmith.get_default_dtype(),
        "the number of threads": opsmith.get_num_threads(),
        "the flag for lifting": opsmith.only_lift_cpu_tensors(),
        "the fake mode": opsmith.empty(0).is_fake,
        "the recording of gradients": opsmith.is_grad_enabled(),
        "the seed": opsmith.default_generator.initial_seed(),
    }


@pytest.fixture(autouse=True)
def _leaves_global_state_alone():
    # The generator's tests run without the runtime. Any other has imported it by now.
    if not (opsmith := sys.modules.get("opsmith")):
        yield
        return
    before = _global_state(opsmith)
    yield
    after = _global_state(opsmith)
    opsmith.set_default_dtype(before["the default dtype"])
    opsmith.set_num_threads(before["the number of threads"])
    opsmith.manual_seed(before["the seed"])
    opsmith.set_only_lift_cpu_tensors(before["the flag for lifting"])
    opsmith._ops._C._set_recording(before["the recording of gradients"])
    changed = [name for name in before if before[name] != after[name]]
    assert not changed, f"the test left changed: {', '.join(changed)}"


def _example(name):
    folder = ROOT / "examples" / name
    kernels = sorted(folder.glob("kernels/*.cpp"))
    return build_and_import(name, folder / "ops.yaml", *kernels, "--abi3")


@pytest.fixture(scope="session")
def fastnorm():
    return _example("fastnorm")


@pytest.fixture(scope="session")
def nanstats():
    return _example("nanstats")


@pytest.fixture(scope="session")
def neighbours():
    """Its API is the full one, under which objects are constructed in another way."""
    folder = ROOT / "examples" / "neighbours"
    return build_and_import("neighbours", folder / "ops.yaml", folder / "kernels/tree.cpp")


@pytest.fixture(scope="session")
def segments():
    return _example("segments")


@pytest.fixture(scope="session")
def aten():
    """PyTorch's own file, unchanged, with `size` and `stride` from a second one."""
    return build_and_import("aten", PYTORCH_FILE, _FIXTURES / "size_and_stride.yaml")


@pytest.fixture(scope="session")
def owner():
    """A library with its own Tensor, whose kernels give back what they were given."""
    return build_and_import("owner", _FIXTURES / "owner.yaml", _FIXTURES / "owner.cpp")


@pytest.fixture(scope="session")
def borrower():
    """A library that uses every feature that borrowed arrays have. Its ABI is the stable one."""
    files = _FIXTURES / "borrower.yaml", _FIXTURES / "borrower.cpp"
    return build_and_import("borrower", *files, "--abi3")


@pytest.fixture(scope="session")
def shaper():
    """A library with every kind of pattern and of result, and with NumPy's conventions."""
    files = _FIXTURES / "shaper.yaml", _FIXTURES / "shaper.cpp"
    return build_and_import("shaper", *files, "--abi3")


@pytest.fixture(scope="session")
def keeper():
    """A library with classes, structs, enums and constants of every kind."""
    files = _FIXTURES / "keeper.yaml", _FIXTURES / "keeper.cpp"
    return build_and_import("keeper", *files, "--abi3")


@pytest.fixture(scope="session")
def roamer():
    """A library for JAX and Dask too, with each sort of argument and result that they can carry."""
    return build_and_import("roamer", _FIXTURES / "roamer.yaml", _FIXTURES / "roamer.cpp", "--abi3")
