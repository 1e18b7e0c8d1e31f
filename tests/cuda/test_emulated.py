"""Runs the CUDA back end on the CPU: all but its folder `gpu`, and the device's maths."""

from pathlib import Path

import pytest

from support import ROOT, run_tests


@pytest.mark.long
def test_the_dense_suite_passes_but_for_what_has_no_kernel(emulator):
    outcomes = run_tests(
        "-m", "hypothesis", ROOT / "tests/runtime", env=emulator | {"OPSMITH_TEST_DEVICE": "cuda:1"}
    )
    assert len(outcomes) > 140
    assert {name for name, outcome in outcomes.items() if outcome != "PASSED"} == {
        "test_operators_along_rows[cumsum-dtypes0]",
        "test_operators_along_rows[cumprod-dtypes3]",
        "test_sorts_are_stable",
        "test_topk_is_the_start_of_a_sort",
    }


def test_the_cases_for_a_gpu_pass(emulator):
    files = sorted(Path(__file__).parent.glob("on_runtime/*_cases.py"))
    outcomes = run_tests(*files, "-k", "not torch and not fastnorm", env=emulator)
    assert set(outcomes.values()) == {"PASSED"}
