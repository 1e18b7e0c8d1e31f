import copy
import pickle
import sys
from functools import partial

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import opsmith
from peers import agree, seeded, tensors
from support import dask_workers


class Named(opsmith.Tensor):
    __slots__ = ("unit",)

    def __init__(self, name, data):
        super().__init__(data)
        self.name, self.unit = [name], "m"


def round_trip(value, protocol=5):
    return pickle.loads(pickle.dumps(value, protocol))


@seeded
@given(tensors(repeats=False), st.sampled_from([0, 2, 4, 5, "deepcopy"]))
def test_a_pickle_keeps_the_elements_and_their_order(tensor, protocol):
    def duplicate(module, original):
        if module is torch:
            return original.clone(), original
        make = copy.deepcopy if protocol == "deepcopy" else partial(round_trip, protocol=protocol)
        make(original).zero_()
        return make(original), original

    agree(duplicate, tensor, exact=True)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, round_trip])
def test_a_subclass_keeps_its_attributes(duplicate):
    t = Named("w", [1, 2])
    t.itself = t
    result = duplicate(t)
    is_shallow = duplicate is copy.copy
    assert (type(result), result.tolist(), result.name, result.unit) == (Named, [1, 2], ["w"], "m")
    assert result.itself is (t if is_shallow else result)
    assert (result.data_ptr() == t.data_ptr()) == (result.name is t.name) == is_shallow


def test_elements_travel_out_of_band_without_a_copy():
    t, buffers = opsmith.ones(300, 200, dtype=opsmith.bfloat16).T, []
    stream = pickle.dumps(t, 5, buffer_callback=buffers.append)
    assert len(stream) < 300
    assert pickle.loads(stream, buffers=buffers).data_ptr() == t.data_ptr()
    assert pickle.loads(stream, buffers=[bytes(buffers[0])]).add_(1).equal(t + 1)


def test_a_view_stores_only_its_elements_and_a_lazy_clone_stays_lazy():
    t = opsmith.zeros(100_000)
    clone = t.lazy_clone()
    assert len(pickle.dumps(t[:2])) < 300
    assert round_trip(clone).equal(t)
    assert clone.is_cow()


# Format 1, as written for tensor([[1, 2, 3], [4, 5, 6]], dtype=int16).T.
RELEASED = (
    b"copsmith._pickling\nrebuild\n(I1\ncopsmith\nTensor\nVint16\n(I3\nI2\nt(I1\nI0\ntVcpu\nVlittle\n"
    b"C\x0c\1\0\2\0\3\0\4\0\5\0\6\0tR."
)


def test_the_first_format_opens_in_either_byte_order():
    t = pickle.loads(RELEASED)
    assert (t.tolist(), t.stride(), t.dtype) == ([[1, 4], [2, 5], [3, 6]], (1, 3), opsmith.int16)
    assert pickle.loads(RELEASED.replace(b"little", b"big")).equal(t * 256)
    function, arguments, _ = t.__reduce_ex__(4)
    assert (function(*arguments).tolist(), arguments[0], arguments[6]) == (
        t.tolist(),
        1,
        sys.byteorder,
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"(I1\nc", b"(I2\nc", "needs a newer Opsmith"),
        (b"I3", b"I9", "damaged"),
        (b"I3", b"I-1", "damaged"),
        (b"int16", b"int17", "damaged"),
        (b"I1\nI0", b"I1\nI1", "damaged"),
        (b"opsmith\nTensor", b"builtins\nint", "damaged"),
    ],
)
def test_a_pickle_that_cannot_be_read_says_why(old, new, cause):
    with pytest.raises(pickle.UnpicklingError, match=cause):
        pickle.loads(RELEASED.replace(old, new))


def test_operators_and_the_small_classes_pickle_too():
    for value in (opsmith.add, opsmith.Tensor.sum, opsmith.float16, opsmith.channels_last):
        assert round_trip(value) is value
    assert round_trip(opsmith.arange(3).max(0)).indices.item() == 2
    source = opsmith.Generator().manual_seed(3)
    opsmith.rand(5, generator=source)
    twin = round_trip(source)
    assert opsmith.rand(2, generator=twin).equal(opsmith.rand(2, generator=source))


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_tensors_and_operators_reach_dask_workers():
    a = opsmith.arange(300_000.0).view(600, 500).T
    with dask_workers() as client:
        doubled = client.submit(opsmith.add, client.scatter(a), a)
        best = client.submit(opsmith.Tensor.max, client.submit(opsmith.neg_, doubled), 0).result()
    assert best.values.equal(-2 * a[0])
