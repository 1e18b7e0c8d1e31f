from support import LIBRARIES, ROOT, assert_types, run_tests

EXAMPLE = ROOT / "examples" / "segments"

TYPES = """
from typing import assert_type
import numpy as np, segments, torch
from numpy.typing import NDArray

def use(t: torch.Tensor, f: NDArray[np.float32], i: NDArray[np.int64]) -> None:
    assert_type(segments.scatter_max(t, t, out=t), tuple[torch.Tensor, torch.Tensor])
    assert_type(segments.scatter_max(f, i), tuple[NDArray[np.float32], NDArray[np.int64]])
    assert_type(segments.nms(f, f, 0.5), NDArray[np.int64])
    segments.scatter_max(f, f)  # refused
"""


def test_the_examples_own_tests_pass(segments):
    options = ["-c", EXAMPLE / "pyproject.toml", EXAMPLE / "tests"]
    assert set(run_tests(*options, env={"PYTHONPATH": LIBRARIES}).values()) == {"PASSED"}


def test_both_checkers_know_the_results(segments, tmp_path):
    assert_types(TYPES, tmp_path, LIBRARIES / "segments")
