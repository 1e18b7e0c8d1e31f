"""Python's protocols, and the packages that rely on them."""

import operator
import pickle

import numpy as np
import pytest
from matplotlib.figure import Figure

import opsmith
from peers import evaluate


@pytest.mark.parametrize(
    "call",
    [
        "len(tensor(2.0))",
        "iter(tensor(2.0))",
        "reversed(tensor(2.0))",
        "float(ones(2))",
        "int(ones(2))",
        "complex(ones(2))",
        "float(tensor(1j))",
        "format(ones(2), '.2f')",
        "ones(2).__array__('no dtype')",
    ],
)
def test_a_protocol_that_a_tensor_lacks_is_a_type_error_and_a_value_error(call):
    with pytest.raises(TypeError) as caught:
        evaluate(call)
    restored = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(restored, ValueError)
    assert restored.args == caught.value.args


def test_so_it_is_for_a_librarys_own_tensor(owner):
    with pytest.raises(TypeError, match=r"^Tensor.__float__\(\): the tensor must have one element"):
        float(owner.Tensor([1, 2]))


def test_an_ambiguous_truth_value_is_only_a_value_error_as_in_numpy():
    with pytest.raises(ValueError, match="one element") as caught:
        bool(opsmith.ones(2))
    assert not isinstance(caught.value, TypeError)


def test_code_that_asks_whether_it_can_iterate_gets_an_answer():
    assert (np.iterable(opsmith.tensor(2.0)), np.iterable(opsmith.ones(1))) == (False, True)
    assert operator.length_hint(opsmith.tensor(2.0), 7) == 7


def test_matplotlib_draws_a_histogram():
    counts, _, _ = Figure().subplots().hist(opsmith.arange(4.0), bins=2)
    assert counts.tolist() == [2, 2]


def test_sizes_and_named_results_hash_as_tuples(fastnorm):
    x = np.zeros((2, 3))
    assert {(2, 3): 1}.get(fastnorm.size(x)) == 1
    assert {(2, 3): 1}.get(opsmith.zeros(2, 3).shape) == 1
    result = opsmith.ones(2).max(0)
    assert hash(result) == hash(tuple(result))
    with pytest.raises(TypeError, match="unhashable"):
        hash(fastnorm.minmax(x, 0))
