"""Each test here runs in a new process, since what it does to a device cannot be undone.

It can take parameters whose `repr` rebuilds them, and no fixtures.
"""

import sys

import pytest

from support import run


@pytest.fixture(autouse=True)
def _environment(emulator):
    return emulator


def pytest_pyfunc_call(pyfuncitem):
    path, name = str(pyfuncitem.path), pyfuncitem.originalname
    parameters = pyfuncitem.callspec.params if hasattr(pyfuncitem, "callspec") else {}
    program = f"import runpy; runpy.run_path({path!r})[{name!r}](**{parameters!r})"
    run(sys.executable, "-c", program, env=pyfuncitem.funcargs["_environment"])
    return True
