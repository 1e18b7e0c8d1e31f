from pathlib import Path

import pytest

from docs.sites import Site, opsmith, sphinx
from support import ROOT


@pytest.fixture(scope="session")
def fastnorm(tmp_path_factory: pytest.TempPathFactory) -> Site:
    out = tmp_path_factory.mktemp("fastnorm")
    result = opsmith("docs", ROOT / "examples/fastnorm/ops.yaml", "-o", out)
    assert (result.returncode, result.stderr) == (0, "")
    return Site(out)


@pytest.fixture(scope="session")
def odd(tmp_path_factory: pytest.TempPathFactory) -> Site:
    """A library whose names and text are as awkward as declarations allow."""
    folder = tmp_path_factory.mktemp("odd")
    family = folder / "<b> *x* `y` name_ 漢.yaml"
    other = '{func: "other() -> Tensor(*)", dispatch: {CPU: on_cpu, CUDA: on_gpu}, doc: Other.}'
    family.write_text(f"ops: [{other}]", encoding="utf-8")
    result = opsmith("docs", Path(__file__).with_name("odd.yaml"), family, "-o", folder / "html")
    assert (result.returncode, result.stderr.count("\n")) == (0, 1)
    assert "`other` cannot have a CUDA kernel" in result.stderr
    return Site(folder / "html")


@pytest.fixture(scope="session")
def own(tmp_path_factory: pytest.TempPathFactory) -> Site:
    """Opsmith's own site. Its parsed pages stay in `.doctrees`, which `opsmith docs` discards."""
    out = tmp_path_factory.mktemp("own")
    result = sphinx("-W", "-q", "-b", "html", ROOT / "docs", out)
    assert (result.returncode, result.stderr) == (0, "")
    return Site(out)
