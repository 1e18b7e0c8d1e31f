"""Each sort of untrue page, and of wrong formula, is planted and found."""

from pathlib import Path

import pytest

from support import LIBRARIES
from verify.conftest import replaced

HERE = Path(__file__).parent
BUILT = {
    "dtypes: [float32], result": "dtypes: [float32, float64], result",
    'shapes: {x: [n, 2]}, result: "[n, 2]"': "result: like(x)",
    'result: "[n]"': 'result: "[n + 1]"',
    "{x: 2.0 * grad}": "{x: none}",
}


@pytest.fixture(scope="module")
def untrue(verify, copy_of):
    truth, built_from = HERE / "untrue.yaml", LIBRARIES / "untrue.yaml"
    LIBRARIES.mkdir(parents=True, exist_ok=True)
    built_from.write_text(replaced(truth.read_text(), BUILT))
    folder = copy_of("untrue", built_from, HERE / "untrue.cpp")
    return verify(truth, "--path", folder, "--gradients", "--checker", "ty")


@pytest.mark.parametrize(
    ("name", "fault", "start"),
    [
        ("fewer_dtypes", "page", "the page lists float64, but the call raises ValueError"),
        ("more_dtypes", "page", "the page does not list float64, but the call succeeds"),
        ("any_shape", "page", "the page demands [n, 2] of `x`, but the call succeeds"),
        ("other_result", "page", "by the page a result has the shape ("),
        ("no_kernel", "page", "the page lists CPU, but the call raises NotImplementedError"),
        ("no_gradient", "page", "the page calls `x` differentiable, but"),
        ("wrong_formula", "gradient", "for `x`, with elements from -0.9 to 0.9, the formula gives"),
        ("wrong_below_zero", "gradient", "for `x`, with elements from -0.9 to 0.9, the formula"),
    ],
)
def test_what_is_untrue_is_found(untrue, name, fault, start):
    found = untrue.about(name)
    assert {(each["fault"], each["detail"][: len(start)]) for each in found} == {(fault, start)}


def test_a_right_formula_passes(untrue):
    assert untrue.about("right_formula") == []
    assert (untrue.report["gradients"], untrue.report["checkers"]) == (3, ["ty"])
