"""Every library of the repository keeps the promise."""

import re

import pytest

from opsmith import cuda
from support import FASTNORM, LIBRARIES, ROOT, RUNTIME_FILES, mypy_errors

QUICKER = ["--checker=mypy", "--checker=ty"]
SPECIAL = """
from typing import assert_type
from opsmith import Tensor, autograd, ones, sparse, sparse_bsc, sparse_bsc_tensor, sparse_bsr_tensor
from opsmith import sparse_compressed_tensor, sparse_csc_tensor, sparse_csr_tensor

t = ones(1, requires_grad=True) * 2
assert_type(t.register_hook(lambda grad: None), autograd.RemovableHandle)
assert_type(t.retain_grad(), None)
assert_type(t.backward(), None)
t = ones(1, 1).to_sparse()
assert_type(t.nnz(), int)
assert_type(t.is_coalesced(), bool)
assert_type(t.coalesce(), Tensor)
assert_type(sparse.validate_coo_args(t.indices(), t.values()), None)
assert_type(sparse.from_scipy(sparse.to_scipy(t)), Tensor)
t = sparse_csr_tensor([0, 1], [0], [1])
assert_type(sparse.validate_csr_args(t.crow_indices(), t.col_indices(), [1]), None)
t = sparse_csc_tensor([0, 1], [0], [1])
assert_type(sparse.validate_csc_args(t.ccol_indices(), t.row_indices(), [1]), None)
parts = [0, 1], [0], [[[1]]]
assert_type(sparse_bsr_tensor(*parts), Tensor)
assert_type(sparse_bsc_tensor(*parts), Tensor)
assert_type(sparse_compressed_tensor(*parts, layout=sparse_bsc), Tensor)
assert_type(sparse.validate_bsr_args(*parts), None)
assert_type(sparse.validate_bsc_args(*parts), None)
assert_type(sparse.validate_compressed_args(*parts, layout=sparse_bsc), None)
"""


def assert_sound(verified, arrays, skipped=0):
    report = verified.report
    assert (verified.status, report["findings"]) == (0, []), verified.text
    assert {"mypy", "ty"} <= set(report["checkers"])
    others = [each for each in report["skipped"] if "on a GPU" not in each]
    assert (report["arrays"], len(others)) == (arrays, skipped)
    # Far below the real counts: these notice a run that checks next to nothing.
    assert report["calls"] > 1000
    assert report["results"] > 100


def declared_examples(*files):
    return sum(file.read_text().count("Example:") for file in files)


@pytest.mark.parametrize("checkers", [QUICKER, pytest.param([], marks=pytest.mark.long)])
def test_the_runtime_is_verified_as_a_project(verify, monkeypatch, checkers):
    monkeypatch.chdir(ROOT)
    verified = verify("--gradients", *checkers)
    assert verified.report["gradients"] > 500
    assert_sound(verified, ["own"])
    # These need tensors that are sparse or require grad. The next test has their types.
    special = {
        f"opsmith.{name}"
        for name in re.findall(r"\w[\w.]+(?=\()", SPECIAL.replace("t.", "Tensor."))
    }
    # These refuse all but integers with the error that means a wrong type.
    special |= {"opsmith.iinfo", "opsmith.Tensor.__index__"}
    assert set(verified.report["unreached"]) - special == (
        set() if cuda.is_available() else {"opsmith.Tensor.cuda"}
    )
    # Of the standard members with an example, `tolist` is not replaced.
    assert verified.report["examples"] == declared_examples(*RUNTIME_FILES) + 1


def test_what_needs_special_tensors_has_true_types(tmp_path):
    results = []

    def assert_type(value, class_):
        results.append(isinstance(value, class_ or type(None)))

    exec(SPECIAL.replace("from typing import assert_type", ""), {"assert_type": assert_type})
    assert results == [True] * SPECIAL.count("assert_type(")
    (tmp_path / "use.py").write_text(SPECIAL)
    assert mypy_errors([tmp_path / "use.py"], tmp_path) == []


@pytest.mark.usefixtures("fastnorm")
@pytest.mark.long
def test_fastnorm_is_verified_with_each_kind_of_array(verify, monkeypatch):
    monkeypatch.chdir(FASTNORM)
    verified = verify("--path", LIBRARIES, "--gradients")
    assert_sound(verified, ["numpy", "torch", "opsmith", "jax", "dask"], skipped=1)
    assert verified.report["unreached"] == []
    assert verified.report["examples"] == declared_examples(FASTNORM / "ops.yaml")


@pytest.mark.usefixtures("owner")
def test_a_library_with_every_type_is_verified(verify):
    verified = verify(ROOT / "tests/libraries/owner.yaml", "--path", LIBRARIES)
    assert_sound(verified, ["own"])
    assert verified.report["unreached"] == ["owner.fail"]


@pytest.mark.usefixtures("borrower")
@pytest.mark.long
def test_a_library_with_every_feature_of_borrowed_arrays_is_verified(verify):
    verified = verify(ROOT / "tests/libraries/borrower.yaml", "--path", LIBRARIES)
    assert_sound(verified, ["numpy", "torch", "opsmith"])
    assert verified.report["unreached"] == []


@pytest.mark.parametrize(
    ("name", "arrays"),
    [
        ("nanstats", ["numpy"]),
        ("segments", ["numpy", "torch", "opsmith"]),
        ("neighbours", ["numpy", "torch"]),
    ],
)
@pytest.mark.long
def test_an_example_is_verified(verify, request, name, arrays):
    request.getfixturevalue(name)
    verified = verify(ROOT / "examples" / name / "ops.yaml", "--path", LIBRARIES, "--gradients")
    assert_sound(verified, arrays)
    assert verified.report["unreached"] == []


@pytest.mark.usefixtures("shaper")
@pytest.mark.long
def test_patterns_and_examples_lead_to_operators_that_plain_arrays_miss(verify):
    verified = verify(ROOT / "tests/libraries/shaper.yaml", "--path", LIBRARIES)
    assert_sound(verified, ["numpy", "torch", "opsmith"])
    assert verified.report["unreached"] == []


@pytest.mark.usefixtures("keeper")
@pytest.mark.long
def test_a_library_with_types_of_its_own_is_verified(verify):
    verified = verify(ROOT / "tests/libraries/keeper.yaml", "--path", LIBRARIES)
    assert_sound(verified, ["numpy", "torch", "opsmith"])
    # The bag that `verify` makes is empty, and the other two always raise.
    members = ["__getitem__", "unmarked", "nothing"]
    assert verified.report["unreached"] == [f"keeper.Bag.{name}" for name in members]
