from pathlib import Path

import pytest

from support import cmake_build, run


@pytest.fixture(scope="module")
def program():
    return cmake_build(Path(__file__).parent, "guards") / "guards"


@pytest.mark.parametrize(
    "name", ["nesting", "exceptions", "resets", "optionals", "several_streams", "threads", "events"]
)
def test_guards_restore_what_they_changed(program, name):
    assert run(program, name).stdout == "passed\n"
