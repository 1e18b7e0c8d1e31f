import inspect

import pytest
import torch

from support import LIBRARIES, ROOT, run_tests

EXAMPLE = ROOT / "examples" / "neighbours"


def test_the_examples_own_tests_pass(neighbours):
    options = ["-c", EXAMPLE / "pyproject.toml", EXAMPLE / "tests"]
    assert set(run_tests(*options, env={"PYTHONPATH": LIBRARIES}).values()) == {"PASSED"}


def test_a_method_returns_the_kind_of_array_that_it_is_given(neighbours):
    x = torch.tensor([[0.0], [3.0]], dtype=torch.float64)
    tree = neighbours.KDTree(x)
    torch.testing.assert_close(tree.query(x + 2).indices, torch.tensor([[1], [1]]))
    torch.testing.assert_close(tree.query_radius(x[0], 1), torch.tensor([0]))
    with pytest.raises(ValueError, match="requires grad"):
        neighbours.KDTree(x.requires_grad_())


def test_the_quick_way_to_construct_follows_a_replaced_init(neighbours, monkeypatch):
    tree = neighbours.KDTree
    assert str(inspect.signature(tree)) == "(points, options=Ellipsis)"
    assert tree(points=[[1]]).size == 1
    with monkeypatch.context() as patch:
        patch.setattr(tree, "__init__", lambda self, init=tree.__init__: init(self, [[1], [2]]))
        assert tree().size == 2
    assert tree([[1]]).size == 1
