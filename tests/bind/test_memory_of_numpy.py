"""An ndarray can free its memory, or let go of its base, while that is borrowed."""

import pickle
import weakref

import numpy as np
import pytest

import opsmith

# So many elements have pages of their own, which cannot be read once they are freed.
COUNT = 10**7
TINY = np.zeros(1).__reduce__()[2]
VIEWS = ["a", "a[5:][::2]", "a.view(pickle.loads(pickle.dumps(a.dtype)))", "a.view(np.int16)"]


@pytest.mark.parametrize("move", ["a.__setstate__(TINY)", "a.resize(1, refcheck=False)"])
@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("share", [opsmith.from_numpy, opsmith.asarray, opsmith.from_dlpack])
def test_an_import_whose_memory_is_gone_is_refused(share, view, move):
    names = {"a": np.zeros(COUNT), "TINY": TINY, "np": np, "pickle": pickle}
    t = share(eval(view, names))
    assert t[-1].item() == 0
    eval(move, names)
    with pytest.raises(ValueError, match="NumPy has resized or moved it"):
        t.sum()


@pytest.mark.parametrize(
    "make", [lambda: np.ones(COUNT)[:], lambda: np.frombuffer(np.ones(COUNT).tobytes())]
)
def test_an_import_outlives_a_views_hold_on_its_base(make):
    view = make()
    t = opsmith.from_numpy(view)
    view.__setstate__(TINY)
    assert t.sum().item() == COUNT


def test_a_change_that_leaves_the_memory_in_place_is_harmless():
    a = np.arange(4.0)
    t = opsmith.from_numpy(a)
    a.resize(2, 2, refcheck=False)
    assert t.tolist() == [0, 1, 2, 3]


def test_the_view_and_its_base_live_as_long_as_the_tensor():
    view = np.ones(3)[1:]
    t, references = opsmith.from_numpy(view), [weakref.ref(view), weakref.ref(view.base)]
    del view
    assert [each() is None for each in references] == [False, False]
    del t
    assert [each() is None for each in references] == [True, True]
