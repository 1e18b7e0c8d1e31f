"""SciPy's tree gives the expected values."""

import copy
import pickle

import numpy as np
import pytest
from neighbours import MAX_DIMS, KDTree, Metric, Options
from scipy import spatial

POWERS = {Metric.euclidean: 2, Metric.manhattan: 1}


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.mark.parametrize("metric", Metric)
@pytest.mark.parametrize("leaf_size", [1, 16])
@pytest.mark.parametrize("shape", [(3, 2), (500, 1), (2000, 3), (200, MAX_DIMS)], ids=str)
def test_queries_agree_with_scipy(random, metric, leaf_size, shape):
    points, x = random.normal(size=shape), random.normal(size=(4, 30, shape[1]))
    tree = KDTree(points, Options(leaf_size=leaf_size, metric=metric))
    oracle, power = spatial.KDTree(points), POWERS[metric]

    distances, indices = tree.query(x, 5)

    expected = oracle.query(x, 5, p=power)
    np.testing.assert_allclose(distances, expected[0])
    np.testing.assert_array_equal(indices, expected[1])
    for position, reach in zip(x[0], distances[0, :, 2] * 1.1, strict=True):
        near = oracle.query_ball_point(position, reach, p=power, return_sorted=True)
        assert tree.query_radius(position, reach).tolist() == near


def test_a_tree_may_be_empty_or_hold_one_point_many_times():
    assert [a.tolist() for a in KDTree(np.ones((0, 1))).query([0])] == [[np.inf], [0]]
    assert KDTree(np.ones((100, 1))).query([0], 3).indices.tolist() == [0, 1, 2]


def test_the_metric_can_change():
    tree = KDTree([[3, 4]])
    tree.metric = "manhattan"
    assert (tree.metric, tree.query([0, 0]).distances[0]) == (Metric.manhattan, 7)


@pytest.mark.parametrize("duplicate", [copy.copy, lambda tree: pickle.loads(pickle.dumps(tree))])
def test_a_copy_has_the_points_and_the_options(random, duplicate):
    points, options = random.normal(size=(50, 2)), Options(leaf_size=3, metric="manhattan")
    tree = duplicate(KDTree(points, options))
    assert (tree.size, tree.options) == (50, options)
    np.testing.assert_array_equal(tree.points, points)


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match="finite"):
        KDTree([[np.nan]])
    with pytest.raises(ValueError, match="x has 2 coordinates, but the points have 1"):
        KDTree([[0]]).query([0, 0])
