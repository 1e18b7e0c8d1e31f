import shutil
from pathlib import Path

import nanobind
import pybind11
import pytest

from support import cmake_build

HERE = Path(__file__).parent
# Without conversion, pybind11 still takes whatever has `__index__`.
INTS = {"with_pybind11": "int | np.integer", "with_nanobind": "int"}


@pytest.fixture(scope="session")
def built():
    prefixes = f"-DCMAKE_PREFIX_PATH={pybind11.get_cmake_dir()};{nanobind.cmake_dir()}"
    return cmake_build(HERE, "peers", prefixes)


@pytest.fixture(scope="session", params=INTS)
def module(request):
    return request.param


@pytest.fixture(scope="session")
def folder(module, built, tmp_path_factory):
    """Holds the module, and its stub beside it."""
    folder = tmp_path_factory.mktemp(module)
    shutil.copy(*built.glob(f"{module}.*.so"), folder)
    stub = (HERE / "planted.pyi.txt").read_text()
    (folder / f"{module}.pyi").write_text(
        stub.replace("MODULE", module).replace("INT", INTS[module])
    )
    return folder
