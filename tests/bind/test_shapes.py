"""`shapes`: what is refused, and what a kernel sees of the rest."""

import re

import numpy as np
import pytest
import torch


def ids(*shape):
    return np.zeros(shape, np.int64)


def squared_distances(a, b):
    return ((a[..., :, None, :] - b[..., None, :, :]) ** 2).sum(-1)


@pytest.mark.parametrize(
    "batches", [((), ()), ((5,), ()), ((4, 1), (3,)), ((0,), (1,)), ((300, 1), (1, 40))], ids=str
)
def test_batches_are_broadcast(shaper, batches):
    random = np.random.default_rng(0)
    a, b = random.normal(size=(*batches[0], 2, 3)), random.normal(size=(*batches[1], 4, 3))
    bias = random.normal(size=batches[1])

    np.testing.assert_allclose(shaper.distances(a, b), squared_distances(a, b), strict=True)
    np.testing.assert_allclose(
        shaper.distances(a, b, bias), squared_distances(a, b) + bias[..., None, None]
    )


def test_an_optional_tensor_alone_can_give_the_batch(shaper):
    points = np.zeros((1, 3))
    assert shaper.distances(points, points, np.arange(2.0)).tolist() == [[[0]], [[1]]]


@pytest.mark.parametrize(
    ("a", "b", "words"),
    [
        ((3,), (2, 3), ["'a'", "[..., m, 3]", "[3]"]),
        ((2, 3), (2, 4), ["'b'", "[..., n, 3]", "[2, 4]"]),
        ((4, 2, 3), (5, 2, 3), ["'b'", "[5, 2, 3]", "'a'", "[4]"]),
    ],
)
@pytest.mark.parametrize("make", [np.ones, torch.ones])
def test_an_error_has_the_argument_its_pattern_and_its_shape(shaper, make, a, b, words):
    with pytest.raises(ValueError, match="distances") as raised:
        shaper.distances(make(a), make(b))
    assert [word for word in words if word not in str(raised.value)] == [], raised.value


def test_an_error_says_where_a_name_got_its_value(shaper):
    with pytest.raises(ValueError, match="add") as raised:
        shaper.add(np.ones((2, 3)), np.ones(4))
    assert re.search(r"'b'.*\[\.\.\., n\].*\[4\].*n.* 3.*'a'", str(raised.value)), raised.value


def test_names_are_solved_for_and_serve_in_the_result(shaper):
    assert shaper.lengths(ids(4), ids(3, 10)).shape == (3, 5, 7)
    assert shaper.lengths(ids(4), ids(6, 0), 2, ids(9, 3)).shape == (3, 0, 9)
    assert shaper.lengths(ids(2), ids(3, 2), 3, b=ids(2)).tolist() == [[[3, 3]]]


@pytest.mark.parametrize(
    ("arguments", "culprit"),
    [
        ((ids(0), ids(0, 2)), "starts"),
        ((ids(4), ids(3, 5)), "x"),
        ((ids(4), ids(3, 2), 2), "x"),
        ((ids(4), ids(3, 2), 1, ids(2, 4)), "a"),
        ((ids(4), ids(3, 2), 1, ids(2, 3), ids(3)), "a"),
    ],
)
def test_a_size_without_a_solution_is_refused(shaper, arguments, culprit):
    with pytest.raises(ValueError, match=f"argument '{culprit}'"):
        shaper.lengths(*arguments)


def test_a_size_that_overflows_is_refused(shaper):
    with pytest.raises(ValueError, match="lengths"):
        shaper.lengths(ids(5), ids(0, 2), 2**62)


def test_a_written_tensor_is_never_broadcast(shaper):
    y = np.zeros((2, 3))
    shaper.raise_(y, np.arange(3.0))
    assert y.tolist() == [[0, 1, 2]] * 2
    with pytest.raises(ValueError, match="'y'"):
        shaper.raise_(y[0], np.ones((2, 3)))
    with pytest.raises(ValueError, match="'a' has the shape"):
        shaper.add_(y[0], np.ones((2, 3)))
    assert y.tolist() == [[0, 1, 2]] * 2


def test_a_formula_can_use_the_names(shaper):
    torch.manual_seed(0)
    a, b, bias = (torch.randn(shape, dtype=torch.float64) for shape in [(2, 4, 3), (2, 5, 3), (2,)])
    leaves = a.requires_grad_(), bias.requires_grad_()
    assert torch.autograd.gradcheck(lambda a, bias: shaper.distances(a, b, bias), leaves)
