import pytest

from peers import tally


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call():
    """A test whose every call lacks a kernel on the device under test is skipped, not passed."""
    tally.update(compared=0, lacking="")
    result = yield
    if tally["lacking"] and not tally["compared"]:
        pytest.skip(tally["lacking"])
    return result
