from pathlib import Path

import pytest

from support import FASTNORM, PYTORCH_FILE, build_and_import

_FIXTURES = Path(__file__).parent / "libraries"


@pytest.fixture(scope="session")
def fastnorm():
    kernels = sorted(FASTNORM.glob("kernels/*.cpp"))
    return build_and_import("fastnorm", FASTNORM / "ops.yaml", *kernels)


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
    """A library that uses every feature that borrowed arrays have."""
    return build_and_import("borrower", _FIXTURES / "borrower.yaml", _FIXTURES / "borrower.cpp")
