import weakref

import pytest

import opsmith
from opsmith import Tensor
from opsmith.utils import swap_tensors


class Plain(Tensor):
    def describe(self):
        return "plain"


class Slotted(Tensor):
    __slots__ = ("__hidden", "x", "y")


class HalfSlotted(Tensor):
    __slots__ = ("y",)


class Inherited(HalfSlotted):
    __slots__ = ("_Slotted__hidden", "x")


def test_data_class_and_dict_change_sides():
    a, b = Tensor([1, 2]), Plain([[3]], dtype=opsmith.int8)
    a.tag = "a"
    swap_tensors(a, b)

    assert (type(a), a.describe(), a.tolist(), a.dtype, vars(a)) == (
        Plain,
        "plain",
        [[3]],
        opsmith.int8,
        {},
    )
    assert (type(b), b.tolist(), b.tag) == (Tensor, [1, 2], "a")


def test_references_keep_their_object_and_views_their_data():
    a, b = Tensor([1, 2]), Tensor([3])
    reference, by_key, view, array = weakref.ref(a), {a: "a"}, a.view(2, 1), a.numpy()
    swap_tensors(a, b)
    b += 10

    assert reference() is a
    assert (by_key[a], a.tolist()) == ("a", [3])
    assert (view.tolist(), array.tolist()) == ([[11], [12]], [11, 12])
    del a, by_key
    assert reference() is None


@pytest.mark.parametrize("other", [Slotted, Inherited])
def test_slots_change_sides_by_name_and_may_be_unset(other):
    a, b = Slotted([1]), other([2])
    a.x, a._Slotted__hidden, b.y = "ax", "secret", "by"
    swap_tensors(a, b)

    assert (type(a), a.y, hasattr(a, "x")) == (other, "by", False)
    assert (type(b), b.x, b._Slotted__hidden, hasattr(b, "y")) == (Slotted, "ax", "secret", False)


@pytest.mark.parametrize("other", [Tensor, HalfSlotted])
def test_slots_that_differ_are_refused_and_nothing_changes(other):
    a, b = Slotted([1]), other([2])
    a.x, b.tag = 1, 2
    with pytest.raises(RuntimeError, match="slots differ: Slotted has"):
        swap_tensors(a, b)
    assert (type(a), a.tolist(), a.x, vars(a)) == (Slotted, [1], 1, {})
    assert (type(b), b.tolist(), vars(b)) == (other, [2], {"tag": 2})


def test_a_mixin_that_forbids_assignment_is_no_obstacle():
    class Frozen:
        def __setattr__(self, name, value):
            raise AttributeError(name)

    class Mixed(Frozen, Tensor):
        pass

    a, b = Mixed([1]), Tensor([2])
    swap_tensors(a, b)
    assert (type(a), type(b), b.tolist()) == (Tensor, Mixed, [1])


def test_swapping_a_tensor_with_itself_changes_nothing():
    a = Slotted([1])
    a.x = 5
    swap_tensors(a, a)
    assert (a.tolist(), a.x) == ([1], 5)


def test_only_tensors_can_be_swapped():
    with pytest.raises(TypeError, match="argument 'b' must be Tensor, not list"):
        swap_tensors(Tensor([1]), [1])
