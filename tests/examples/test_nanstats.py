from importlib.util import find_spec
from pathlib import Path

import pytest

from support import LIBRARIES, ROOT, assert_types, run_tests

pytestmark = pytest.mark.usefixtures("nanstats")
EXAMPLE = ROOT / "examples" / "nanstats"

TYPES = """
from typing import assert_type
import nanstats, numpy as np
from numpy.typing import NDArray

def use(i: NDArray[np.int64], b: NDArray[np.uint8], f: NDArray[np.float32]) -> None:
    assert_type(nanstats.move_mean(i, 2), NDArray[np.float64])
    assert_type(nanstats.move_mean(b, 2), NDArray[np.float64])
    assert_type(nanstats.move_mean(f, 2), NDArray[np.float32])
    assert_type(nanstats.nansum(b), np.int64)
    assert_type(nanstats.nanmean(f, None), np.float32)
    assert_type(nanstats.nanargmax([1, 2]), np.int64)
    assert_type(nanstats.rankdata([1, 2]), NDArray[np.float64])
    print(nanstats.nanmedian(f, 0)[0] * 2, nanstats.move_max([1, 2], 1) * 2)
    nanstats.move_max(f, 1.5)  # refused
"""


@pytest.mark.parametrize("isa", ["", "baseline"])
def test_the_examples_own_tests_pass(isa):
    env = {"PYTHONPATH": LIBRARIES, "OPSMITH_ISA": isa}
    outcomes = run_tests("-c", EXAMPLE / "pyproject.toml", EXAMPLE / "tests", env=env)
    assert set(outcomes.values()) == {"PASSED"}


@pytest.mark.long
def test_bottlenecks_tests_pass():
    folder = Path(find_spec("bottleneck").origin).with_name("tests")
    options = ["-c", EXAMPLE / "pyproject.toml", "-p", "as_bottleneck", f"--rootdir={folder}"]
    env = {"PYTHONPATH": f"{LIBRARIES}:{Path(__file__).parent}"}
    outcomes = run_tests(*options, folder, env=env)
    assert set(outcomes.values()) == {"PASSED"}
    assert len(outcomes) > 40


def test_both_checkers_know_the_dtypes(tmp_path):
    assert_types(TYPES, tmp_path, LIBRARIES / "nanstats")
