"""What Python sees of a declared class."""

import copy
import inspect
import pickle
import weakref

import numpy as np
import pytest
import torch

import opsmith
from support import LIBRARIES, assert_types

TYPES = """
from typing import assert_type
import keeper, numpy as np, torch
from keeper import Bag, Metric, Options
from keeper.shapes import Frame, Vector
from numpy.typing import NDArray

class Mine(Bag): ...

def use(bag: Bag, o: Options, v: Vector, f: NDArray[np.float32], t: torch.Tensor) -> None:
    assert_type(bag.scaled(f), NDArray[np.float32])
    assert_type(bag.scaled(t, "count", out=t), torch.Tensor)
    assert_type(Mine([1]).append(2), Mine)
    assert_type(Bag.joined([bag, None]), Bag)
    assert_type(bag.split().rest, Bag | None)
    assert_type(list(bag), list[float])
    assert_type(2 * -v + v, Vector)
    assert_type(o.frames, tuple[Frame, ...])
    assert_type(o.metric, Metric)
    assert_type(keeper.MOST, int)
    o.frame.length = np.int8(3)
    o.metric, o.weights = "manhattan", range(3)
    bag.options = Options(size=1)
    bag.nope()  # refused
    bag.size = 1  # refused
    o.size = 1.5  # refused
    o.metric = "other"  # refused
    o.nope = 1  # refused
    Options(1)  # refused
    keeper.Span()  # refused
    keeper.Token()  # refused
    print(v + 1)  # refused
"""


def test_constructors_have_overloads_and_conventions(keeper):
    assert list(keeper.Bag()) == []
    assert list(keeper.Bag(2, value=3)) == [3, 3]
    assert list(keeper.Bag([1, 2])) == list(keeper.Bag(x=torch.tensor([1, 2]).double())) == [1, 2]
    with pytest.raises(TypeError, match=r"Bag\(\): .*'size'"):
        keeper.Bag(size=1)
    with pytest.raises(TypeError, match="Token has no constructor"):
        keeper.Token()
    assert type(keeper.token()) is keeper.Token


@pytest.mark.parametrize("make", [np.array, torch.tensor, opsmith.tensor])
def test_a_method_takes_each_kind_of_array(keeper, make):
    bag, x, out = keeper.Bag([1, 2]), make([1.0, 2.0]), make([0.0, 0.0])
    result = bag.scaled(x)
    assert (type(result), result.tolist()) == (type(x), [3, 6])
    assert bag.scaled(x, "count", out=out) is out
    assert out.tolist() == [2, 4]
    with pytest.raises(ValueError, match=r"Bag.scaled\(\): argument 'x': the shape"):
        bag.scaled(make(1.0))


def test_objects_are_arguments_and_results_also_optional_and_in_lists(keeper):
    pairs, rest = keeper.Bag(range(5)).split()
    assert [list(bag) for bag in (*pairs, rest)] == [[0, 1], [2, 3], [4]]
    assert keeper.Bag(2).split().rest is None
    assert list(keeper.Bag.joined([rest, None, rest])) == list(rest.joined([rest, None, rest]))
    assert rest.append(1) is rest
    with pytest.raises(TypeError, match=r"'items' must be .* that holds .*Vector"):
        keeper.Bag.joined([keeper.shapes.Vector()])
    with (
        pytest.warns(DeprecationWarning, match="It fails"),
        pytest.raises(RuntimeError, match="null"),
    ):
        rest.nothing()


def test_two_classes_may_use_one_name(keeper):
    holder = keeper.Holder(np.full(2, 4.0))
    assert (keeper.Bag(2).size, holder.size(), keeper.size(holder)) == (2, 8, 8)


def test_a_property_is_assigned_to_only_with_a_setter(keeper):
    bag = keeper.Bag()
    bag.options = keeper.Options(size=3)
    assert bag.options.size == 3
    with pytest.raises(TypeError, match="must be Options, not int"):
        bag.options = 3
    for spoil in (lambda: setattr(bag, "size", 1), lambda: delattr(bag, "options")):
        with pytest.raises(AttributeError):
            spoil()


def test_special_methods_and_operators(keeper):
    vector, bag = keeper.shapes.Vector, keeper.Bag([5, 6])
    assert (len(bag), bag[1], 6 in bag, bool(keeper.Bag())) == (2, 6, True, False)
    assert (np.float32(2) * -vector(1) + vector(5) * 2).x == 8
    assert vector(2) > vector(1) != vector(2) != 2
    assert {vector(1): "found"}[vector(1)] == "found"
    assert (vector(2) @ np.ones(1)).tolist() == [2]
    for other in (1, np.ones(1)):
        with pytest.raises(TypeError):
            vector() + other
    with pytest.raises(TypeError, match="unhashable"):
        hash(keeper.Holder(np.ones(1)))


def test_a_gradient_passes_through_a_method_and_an_operator(keeper):
    x, vector = torch.ones(2, dtype=torch.float64, requires_grad=True), keeper.shapes.Vector(3)
    assert torch.autograd.gradgradcheck(lambda x: vector.apply(vector @ x**2, factor=2), (x,))
    (vector @ x).sum().backward()
    assert x.grad.tolist() == [3, 3]


def test_a_class_describes_itself(keeper):
    vector = keeper.shapes.Vector
    assert (vector.__module__, vector.__qualname__) == ("keeper.shapes", "Vector")
    assert vector.__doc__.startswith("A value with operators.\n\nMake one.")
    assert str(inspect.signature(vector)) == "(x=0.0)"
    assert str(inspect.signature(keeper.Bag().scaled)) == "(x, mode='sum', *, out=None)"
    assert str(inspect.signature(keeper.Bag.joined)) == "(items)"
    for member in (vector, keeper.Bag.joined, keeper.Bag.append):
        assert pickle.loads(pickle.dumps(member)) is member


def test_a_subclass_has_attributes_and_is_taken_for_its_base(keeper):
    class Named(keeper.Bag):
        def __init__(self, name):
            super().__init__(len(name), value=2)
            self.name = name

    bag = Named("abc")
    reference = weakref.ref(bag)
    assert (bag.name, list(keeper.Bag.joined([bag])), reference()) == ("abc", [2] * 3, bag)
    del bag
    assert reference() is None


def test_an_object_cannot_become_one_of_another_class(keeper):
    with pytest.raises(TypeError):
        keeper.Bag().__class__ = keeper.shapes.Vector
    with pytest.raises(TypeError):
        type("Both", (keeper.Bag, keeper.Token), {})
    with pytest.raises(TypeError):
        keeper.Bag.__new__(keeper.Token)
    with pytest.raises(TypeError):
        keeper.Bag.__init__(keeper.token())


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_pickle_has_the_state_and_a_subclasss_attributes(keeper, monkeypatch, protocol):
    class_ = type(
        "Labelled", (keeper.Bag,), {"__slots__": ("tag", "__dict__"), "__module__": "keeper"}
    )
    monkeypatch.setattr(keeper, "Labelled", class_, raising=False)
    bag = class_([1, 2])
    bag.options, bag.tag, bag.itself = keeper.Options(metric="name"), 7, bag
    for twin in (pickle.loads(pickle.dumps(bag, protocol)), copy.deepcopy(bag)):
        assert (type(twin), list(twin), twin.options, twin.tag) == (class_, [1, 2], bag.options, 7)
        assert twin.itself is twin
    assert (list(copy.copy(bag).append(3)), len(bag)) == ([1, 2, 3], 2)


def test_without_the_pair_pickling_is_a_clear_error(keeper):
    for duplicate in (pickle.dumps, copy.copy, copy.deepcopy):
        with pytest.raises(TypeError, match=r"cannot pickle or copy a Token: .* no __getstate__"):
            duplicate(keeper.token())


@pytest.mark.parametrize("state", [None, (), (1, 2), ((), None), (([], None), None)], ids=str)
def test_a_damaged_state_is_refused(keeper, state):
    with pytest.raises((TypeError, ValueError)):
        keeper.Bag.__new__(keeper.Bag).__setstate__(state)


def test_both_checkers_know_the_declared_types(keeper, tmp_path):
    assert_types(TYPES, tmp_path, LIBRARIES / "keeper")
