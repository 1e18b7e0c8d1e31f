import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from support import NO_COMPILER, ROOT, run


class Distribution(NamedTuple):
    sdist: Path
    wheel: Path


def _build(source, folder, env=None):
    """`build` makes the sdist, and then the wheel from that."""
    run(sys.executable, "-P", "-m", "build", "--no-isolation", "--outdir", folder, source, env=env)
    return Distribution(*folder.glob("*.tar.gz"), *folder.glob("*.whl"))


@pytest.fixture(scope="session")
def generator(tmp_path_factory):
    return _build(ROOT / "codegen", tmp_path_factory.mktemp("generator"), NO_COMPILER)


@pytest.fixture(scope="session")
def whole(tmp_path_factory):
    """The generator and the runtime."""
    return _build(ROOT, tmp_path_factory.mktemp("whole"))


@pytest.fixture(scope="module", autouse=True)
def _no_bytecode_in_advance():
    """An isolated build would spend its time compiling Sphinx and mypy, which it never runs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PIP_COMPILE", "0")
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield
