"""Results that are filled first, optional, accumulated into or sized by the kernel, and scratch."""

import os
import sys

import numpy as np
import pytest
import torch

import opsmith
from support import LIBRARIES, resident_bytes, run

KINDS = pytest.mark.parametrize("make", [np.array, torch.tensor, opsmith.tensor])


@KINDS
def test_a_dynamic_result_is_an_array_of_the_callers_package(shaper, make):
    x = make([[0, 3, 3], [1, 1, 1]])
    counts = shaper.count(x)
    assert (type(counts), counts.tolist()) == (type(x), [[1, 0, 0, 2], [0, 3, 0, 0]])
    assert shaper.count(x, 0, 5).shape == (5, 3)


def test_a_dynamic_result_owns_its_memory(shaper):
    assert shaper.count(np.array([2])).flags.owndata
    assert shaper.count(torch.tensor([2])).resize_(100).shape == (100,)


def test_a_kernel_without_the_gil_can_allocate(shaper):
    x = np.random.default_rng(0).integers(0, 1000, 100_000)
    np.testing.assert_array_equal(shaper.count(x), np.bincount(x), strict=True)


def test_a_size_of_zero_is_not_none(shaper):
    assert shaper.count(np.zeros(0, np.int64), bins=0).shape == (0,)
    with pytest.raises(ValueError, match="needs the length 1 in dimension 0, but the arguments"):
        shaper.count(np.zeros(1, np.int64), bins=0)


def test_impossible_sizes_are_errors(shaper):
    with pytest.raises(IndexError, match="dim"):
        shaper.count(np.zeros(1, np.int64), 1)
    with pytest.raises(ValueError, match="negative"):
        shaper.count(np.zeros(1, np.int64), bins=-1)
    with pytest.raises((ValueError, MemoryError)):
        shaper.count(np.array([2**62]))


@KINDS
def test_dynamic_sizes_are_taken_in_order(shaper, make):
    assert shaper.misbehave(make([0.5] * 4), "well").tolist() == [[[1] * 3] * 2] * 4


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ("twice", "twice"),
        ("never", "never allocated"),
        ("much", "the size 5, but the rule's max is 4"),
        ("negative", "negative size -1"),
        ("sizes", "1 sizes, but the rule has 2"),
        ("elsewhere", "another thread"),
    ],
)
def test_a_kernel_that_allocates_wrongly_raises(shaper, how, message):
    with pytest.raises(RuntimeError, match=message):
        shaper.misbehave(np.ones(4), how)


def test_a_result_is_freed_if_its_kernel_then_fails(shaper):
    x = np.ones(4)

    def fail():
        with pytest.raises(ValueError, match="late"):
            shaper.misbehave(x, "late")

    fail()
    before = sys.getrefcount(x.dtype)
    for _ in range(100):
        fail()
    assert sys.getrefcount(x.dtype) - before < 50


@KINDS
def test_an_optional_result_follows_its_parameter(shaper, make):
    x = make(np.array([1.0, 2.0]))
    assert shaper.optionals(x, None)[1:] == (None, None)
    assert [each.tolist() for each in shaper.optionals(x, x, True)] == [[1, 2], [2, 4], [5]]


def test_a_gradient_passes_through_an_optional_result(shaper):
    x, bias = (torch.ones(3, dtype=torch.float64, requires_grad=True) for _ in range(2))
    assert torch.autograd.gradcheck(lambda *both: shaper.optionals(*both)[:2], (x, bias))
    assert torch.autograd.gradcheck(lambda x: shaper.optionals(x, None).x, (x,))


def test_a_result_starts_as_its_fill(shaper):
    first, least, nan = shaper.filled(np.ones((2, 1), np.complex64), 1 + 2j)
    assert (first.tolist(), least.tolist()) == ([[1 + 2j]] * 2, [[-(2**31)]] * 2)
    assert np.isnan(nan)


def test_a_fill_does_not_wipe_an_input_that_is_the_target(shaper):
    a = np.arange(3.0)
    assert shaper.add_(a, a) is a
    assert a.tolist() == [1, 3, 5]


@KINDS
def test_an_accumulator_keeps_what_it_had(shaper, make):
    x, out = make(np.array([1.0, 2.0])), make(np.array([10.0, 20.0]))
    assert shaper.accumulate(x).tolist() == [1, 2]
    assert shaper.accumulate(x, out=out) is out
    assert out.tolist() == [11, 22]


def test_an_accumulator_must_fit_the_result(shaper):
    x = np.ones(2)
    with pytest.raises(ValueError, match=r"'out'.*must be the result's, \[2\], but is \[3\]"):
        shaper.accumulate(x, out=np.ones(3))
    with pytest.raises(ValueError, match="overlaps"):
        shaper.accumulate(x, out=x)


def test_a_gradient_reaches_an_accumulator(shaper):
    leaves = [torch.ones(3, dtype=torch.float64, requires_grad=True) for _ in range(2)]

    def twice(x, start):
        out = start * 1
        shaper.accumulate(x, out=out)
        return shaper.accumulate(x * x, out=out)

    assert torch.autograd.gradcheck(twice, leaves)


@pytest.mark.parametrize("shape", [(5,), (0, 3), (3, 0), (3000, 40)], ids=str)
def test_scratch_of_any_thread_lasts_until_the_kernel_returns(shaper, shape):
    x = np.arange(np.prod(shape)).reshape(shape)
    np.testing.assert_array_equal(shaper.reversed_rows(x), x[..., ::-1], strict=True)


@pytest.mark.skipif("LD_PRELOAD" in os.environ, reason="a sanitizer keeps memory")
def test_scratch_is_freed(shaper):
    x = np.zeros((100, 10_000), np.int64)
    shaper.reversed_rows(x)
    before = resident_bytes()
    for _ in range(50):
        shaper.reversed_rows(x)
    assert resident_bytes() - before < 10 * x.nbytes


@pytest.mark.usefixtures("shaper")
@pytest.mark.parametrize(("setting", "most"), [("baseline", 16), ("avx2", 32), ("", 64)])
def test_vectorized_code_has_the_processors_width(setting, most):
    features = np._core._multiarray_umath.__cpu_features__
    width = 64 if features["AVX512_SKX"] else 32 if features["AVX2"] else 16
    program = "import shaper; print(*shaper.widths())"
    done = run(sys.executable, "-c", program, cwd=LIBRARIES, env={"OPSMITH_ISA": setting})
    assert done.stdout.split() == [str(min(width, most))] * 2
