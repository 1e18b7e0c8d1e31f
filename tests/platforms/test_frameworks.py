"""One build of a library, on the oldest and the newest releases of torch and of JAX."""

import pytest

from machines import environment, from_conda
from support import LIBRARIES, ROOT, run

pytestmark = pytest.mark.usefixtures("fastnorm", "roamer")


def passes(python, file):
    options = ["--noconftest", "-p", "prebuilt", "-q", "--tb=short"]
    env = {"PYTHONPATH": f"{LIBRARIES}:{ROOT / 'tests/platforms'}"}
    return (
        " passed"
        in run(python, "-m", "pytest", *options, ROOT / "tests/frameworks" / file, env=env).stdout
    )


# conda-forge has builds without CUDA, which are a tenth of the size.
@pytest.mark.parametrize(
    ("name", "packages"),
    [("oldest", ["python=3.11", "pytorch-cpu=2.6"]), ("newest", ["python=3.12", "pytorch-cpu"])],
)
def test_torch(name, packages):
    python = from_conda(f"torch-{name}", *packages, "pip") / "bin/python"
    run(python, "-m", "pip", "install", "pytest", "numpy", "expecttest")
    assert passes(python, "test_torch.py")


@pytest.mark.parametrize(("version", "jax"), [("3.11", "jax==0.7.0"), ("3.14", "jax")])
def test_jax(version, jax):
    assert passes(
        environment(version, "jax", "--upgrade", "pytest", jax) / "python", "jax_cases.py"
    )
