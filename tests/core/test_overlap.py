import itertools

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

DIMS = st.lists(st.tuples(st.integers(1, 4), st.integers(-9, 9)), max_size=3)


def view(memory, start, dims):
    shape, steps = [n for n, _ in dims], [step for _, step in dims]
    cells = [start + int(np.dot(i, steps)) for i in itertools.product(*map(range, shape))]
    strides = [step * memory.itemsize for step in steps]
    return np.ndarray(shape, memory.dtype, memory, start * memory.itemsize, strides), cells


@settings(max_examples=1500, derandomize=True, deadline=None, database=None)
@given(DIMS, DIMS, st.integers(-12, 12))
def test_a_write_is_refused_exactly_if_elements_overlap(borrower, first, second, shift):
    memory = np.ones(256)
    (a, a_cells), (b, b_cells) = view(memory, 128, first), view(memory, 128 + shift, second)
    cells = a_cells + b_cells
    try:
        borrower.clear_([a, b])
    except ValueError:
        assert len(set(cells)) < len(cells)
        assert memory.all()
    else:
        assert sorted(cells) == np.flatnonzero(memory == 0).tolist()


def test_interleaved_slices_of_a_large_array_are_apart(borrower):
    packed = np.ones((64, 512, 3, 16))
    borrower.axpy_(packed[:, :, 0], packed[:, :, 1])
    assert packed.sum(axis=(0, 1, 3)).tolist() == [2 * 2**19, 2**19, 2**19]
