"""What earlier releases promised. `tools/freeze.py` writes the folders, which are never edited."""

import json
import pickle
import runpy
from pathlib import Path

import numpy as np
import pytest
import torch

import opsmith
import support

HERE = Path(__file__).parent
every_release = pytest.mark.parametrize(
    "release", sorted(HERE.glob("[0-9]*")), ids=lambda p: p.name
)


@every_release
def test_the_runtimes_declarations_have_no_break(release):
    result = support.opsmith("diff", release / "runtime.yaml", support.ROOT)
    assert result.exit_code == 0, result.output


@every_release
def test_other_names_and_flags_stay_and_gain_only_optional_parameters(release):
    now = runpy.run_path(support.ROOT / "tools/freeze.py")["hand_written"]()
    then = json.loads((release / "names.json").read_text())
    assert then.keys() <= now.keys()
    for name, parameters in then.items():
        assert now[name][: len(parameters)] == parameters, name
        assert all("=" in added for added in now[name][len(parameters) :]), name


@every_release
@pytest.mark.parametrize(
    "layout", ["strided", *(f"sparse_{n}" for n in ("coo", "csr", "csc", "bsr", "bsc"))]
)
def test_a_pickle_opens_whole(release, layout):
    tensor = pickle.loads((release / f"{layout}.pickle").read_bytes())
    assert (tensor.layout.name, tensor.dtype) == (layout, opsmith.float32)
    assert tensor.to_dense().tolist() == [[0, 2, 0, 0], [3, 0, 0, 4]]
    if layout == "strided":
        assert (tensor.stride(), tensor.requires_grad, tensor.grad[1, 3].item()) == (
            (1, 2),
            True,
            8,
        )


def test_the_first_kernel_library_builds_and_runs():
    frozen = support.build_and_import("frozen", HERE / "0.1.0/ops.yaml", HERE / "0.1.0/kernels.cpp")
    x = np.array([[1.0, 5.0, 2.0], [7.0, 0.0, 3.0]])

    assert frozen.shift(x, 1, mode="down", out=np.empty((2, 3))).tolist() == (x - 1).tolist()
    assert frozen.blend(x, np.float16([1, 2, 3])).tolist() == (x + np.array([1, 2, 3])).tolist()
    assert frozen.rows.peak(x, -1).index.tolist() == [1, 0]
    assert np.shares_memory(frozen.first(x), x)
    assert frozen.doubled(x[0]).tolist() == [1, 5, 2] * 2
    assert frozen.count_(np.zeros(3, np.int64)).tolist() == [0, 1, 2]
    generator = frozen.Generator().manual_seed(7)
    with pytest.warns(DeprecationWarning, match="Look"):
        assert frozen.describe(x, generator, frozen.bfloat16) == ("bfloat16", 2 + 7, (3, 1))
    with pytest.raises(IndexError, match="no rows"):
        frozen.first(x[:0])
    leaf = torch.ones(2, requires_grad=True)
    frozen.shift(leaf, 1).sum().backward()
    assert leaf.grad.tolist() == [1, 1]
