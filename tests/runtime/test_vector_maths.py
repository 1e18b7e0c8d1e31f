"""The error bounds that docs/numerics.rst states, under every instruction set."""

import math

import numpy as np
import pytest

import opsmith
from support import ROOT, run_tests

# The greatest error in units in the last place, for float32 and for float64.
BOUNDS = {
    "exp": (2, 1.5),
    "expm1": (1.5, None),
    "log": (1, 1),
    "log1p": (1, None),
    "log2": (2, None),
    "sin": (2, None),
    "cos": (2, None),
    "tanh": (1.5, 1.5),
    "sigmoid": (3.1, 2.5),
    "erf": (1.5, None),
    "sqrt": (0.5, 0.501),
}
REFERENCES = {"sigmoid": lambda x: 1 / (1 + np.exp(-x)), "erf": np.vectorize(math.erf)}
CASES = [
    (name, dtype, bound)
    for name, both in BOUNDS.items()
    for dtype, bound in zip([np.float32, np.float64], both, strict=True)
    if bound
]


def samples(dtype):
    random, info = np.random.default_rng(0), np.finfo(dtype)
    every = np.frombuffer(random.bytes(100_000 * info.dtype.itemsize), dtype)
    usual = random.standard_normal(200_000) * 2.0 ** random.integers(-12, 8, 200_000)
    ends = np.array(
        [
            0,
            1,
            np.inf,
            np.nan,
            info.max,
            info.tiny,
            info.smallest_subnormal,
            np.log(info.max),
            -np.log(info.smallest_subnormal),
        ]
    )
    return np.concatenate([every, usual.astype(dtype), ends.astype(dtype), -ends.astype(dtype)])


@pytest.mark.parametrize(("name", "dtype", "bound"), CASES)
def test_the_error_is_within_its_bound(name, dtype, bound):
    x = samples(dtype)
    actual = getattr(opsmith, name)(opsmith.from_numpy(x)).numpy()
    with np.errstate(all="ignore"):
        exact = (REFERENCES.get(name) or getattr(np, name))(
            x.astype(np.float64 if dtype is np.float32 else np.longdouble)
        )
        rounded = exact.astype(dtype)
        is_ordinary = np.isfinite(rounded) & (exact != 0)
        errors = np.abs(actual - exact) / np.spacing(np.abs(rounded))
    assert np.nanmax(errors[is_ordinary]) <= bound
    assert np.isfinite(actual[is_ordinary]).all()
    np.testing.assert_array_equal(actual[~is_ordinary], rounded[~is_ordinary])
    np.testing.assert_array_equal(np.signbit(actual[exact == 0]), np.signbit(exact[exact == 0]))


@pytest.mark.parametrize(("name", "dtype"), [case[:2] for case in CASES])
def test_a_result_does_not_depend_on_its_position(name, dtype):
    function, x = getattr(opsmith, name), opsmith.from_numpy(samples(dtype)[99_900:100_101])
    whole = function(x).numpy()
    np.testing.assert_array_equal([function(one).item() for one in x], whole)
    np.testing.assert_array_equal(function(x[::-3]).numpy(), whole[::-3])


def test_the_manual_states_these_bounds():
    page = " ".join((ROOT / "docs" / "numerics.rst").read_text().split())
    for name, (single, double) in BOUNDS.items():
        assert f"``{name}`` {single} {f'{double:.2g}' if double else 'libm'} " in page


# The tests that reach code which is compiled for each instruction set.
FOR_EACH_ISA = [
    "runtime/test_vector_maths.py::test_the_error_is_within_its_bound",
    "runtime/test_vector_maths.py::test_a_result_does_not_depend_on_its_position",
    "runtime/test_reductions.py::test_large_reductions_agree_with_numpy",
    "runtime/test_reductions.py::test_long_sums_stay_accurate",
    "runtime/test_reductions.py::test_operators_along_rows",
    "runtime/test_layouts.py::test_conversions_agree_with_torch",
    "runtime/test_arithmetic.py::test_a_large_transposed_operand_is_split_among_threads",
    "runtime/test_arithmetic.py::test_any_byte_but_zero_is_a_true_bool",
    "layouts/test_against_peers.py::test_many_entries_agree_with_scipy",
    "layouts/test_invariants.py::test_one_fault_among_many_entries_is_found",
]


@pytest.mark.parametrize("isa", ["baseline", "avx2"])
@pytest.mark.long
def test_the_lesser_instruction_sets_pass_too(isa):
    outcomes = run_tests(*(f"tests/{name}" for name in FOR_EACH_ISA), env={"OPSMITH_ISA": isa})
    assert set(outcomes.values()) == {"PASSED"}
