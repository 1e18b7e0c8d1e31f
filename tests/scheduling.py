"""Which tests run, in what order and on which worker, and the objects that their builds share."""

import os
import sys
from pathlib import Path

import pytest

from support import NO_COMPILER, ROOT

TESTS = ROOT / "tests"

# `--quick` runs these folders, but for the files and marked tests that compile or use the runtime.
_QUICK_FOLDERS = ("commands", "diff", "docs", "loader", "signatures", "typetable")
_SLOW_FILES = (
    "commands/test_build.py",
    "commands/test_build_files.py",
    "commands/test_load.py",
    "commands/test_packages.py",
    "docs/test_browser.py",
    "docs/test_own_site.py",
)

# The tests of a file run on one worker. So do those of these folders, which share a slow fixture.
_WHOLE_FOLDERS = ("docs", "existing", "verify")
# A long group that started last would leave the other workers idle.
_LONGEST_FIRST = (
    "cuda/test_compiled",
    "verify",
    "installed/test_new_user",
    "docs",
    "existing",
    "cuda/test_emulated",
    "installed/test_distributions",
    "device/test_without_data",
    "device/test_hostnpu",
    "test_pytorch_file",
    "frameworks/test_registration",
    "frameworks/test_jax",
    "autograd/test_libraries",
    "autograd/test_torch_lowering",
)


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="only what needs no compiler or runtime")


def pytest_configure(config):
    if config.getoption("quick"):
        # A test that lacks its mark then fails on every machine.
        os.environ.update(NO_COMPILER)
        sys.modules["opsmith"] = None
    store = os.environ.get("OPSMITH_TEST_OBJECTS", ROOT / "build" / "objects")
    launcher = f"{sys.executable};-IS;{ROOT / 'tools/share_objects.py'};{store}"
    users = os.environ.get("CMAKE_CXX_COMPILER_LAUNCHER", "")
    if "share_objects.py" not in users:
        os.environ["CMAKE_CXX_COMPILER_LAUNCHER"] = f"{launcher};{users}".rstrip(";")


def pytest_ignore_collect(collection_path, config):
    # pytest does not ask about a folder that its command names.
    if collection_path == TESTS / "platforms":
        return True
    if config.getoption("quick") and TESTS in collection_path.parents:
        name = collection_path.relative_to(TESTS)
        if name.parts[0] not in _QUICK_FOLDERS or name.as_posix() in _SLOW_FILES:
            return True
    return None


def _group(item):
    name = Path(os.path.relpath(item.path, TESTS))
    return name.parts[0] if name.parts[0] in _WHOLE_FOLDERS else name.with_suffix("").as_posix()


# xdist reads the marks in a hook of the same name.
@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
    if hasattr(config, "workerinput"):
        for item in items:
            item.add_marker(pytest.mark.xdist_group(_group(item)))
        ranks = {group: rank for rank, group in enumerate(_LONGEST_FIRST)}
        items.sort(key=lambda item: ranks.get(_group(item), len(ranks)))
