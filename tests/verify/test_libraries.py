"""Every library of the repository keeps the promise."""

import pytest

from opsmith import cuda
from support import FASTNORM, LIBRARIES, ROOT


def assert_sound(verified, arrays):
    report = verified.report
    assert (verified.status, report["findings"]) == (0, []), verified.text
    assert report["checkers"] == ["mypy", "basedpyright"]
    assert (report["arrays"], report["skipped"]) == (arrays, [])
    # Far below the real counts: these notice a run that checks next to nothing.
    assert report["calls"] > 1000
    assert report["results"] > 200


def declared_examples(*files):
    return sum(file.read_text().count("Example:") for file in files)


def test_the_runtime_is_verified_as_a_project(verify, monkeypatch):
    monkeypatch.chdir(ROOT)
    verified = verify()
    assert_sound(verified, ["own"])
    assert verified.report["unreached"] == ([] if cuda.is_available() else ["opsmith.Tensor.cuda"])
    # Of the standard members with an example, `tolist` is not replaced.
    assert verified.report["examples"] == declared_examples(*ROOT.glob("runtime/ops/*.yaml")) + 1


@pytest.mark.usefixtures("fastnorm")
def test_fastnorm_is_verified_with_each_kind_of_array(verify, monkeypatch):
    monkeypatch.chdir(FASTNORM)
    verified = verify("--path", LIBRARIES)
    assert_sound(verified, ["numpy", "torch", "opsmith"])
    assert verified.report["unreached"] == []
    assert verified.report["examples"] == declared_examples(FASTNORM / "ops.yaml")


@pytest.mark.usefixtures("owner")
def test_a_library_with_every_type_is_verified(verify):
    verified = verify(ROOT / "tests/libraries/owner.yaml", "--path", LIBRARIES)
    assert_sound(verified, ["own"])
    assert verified.report["unreached"] == ["owner.fail"]


@pytest.mark.usefixtures("borrower")
def test_a_library_with_every_feature_of_borrowed_arrays_is_verified(verify):
    verified = verify(ROOT / "tests/libraries/borrower.yaml", "--path", LIBRARIES)
    assert_sound(verified, ["numpy", "torch", "opsmith"])
    assert verified.report["unreached"] == []
