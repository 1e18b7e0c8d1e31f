import numpy as np
import pytest

X = np.zeros((2, 3, 4))


@pytest.mark.parametrize("n", [1, 2, 7])
@pytest.mark.parametrize("extra", [[], [5], [1, 2, 3, 4]], ids=str)
def test_size_expressions_mean_what_they_do_in_python(borrower, extra, n):
    expected = (*X.shape[1:], *extra[:-1], X.size // n, -n % 5, max(X.ndim, len(extra)) * n)
    assert borrower.sized(X, extra, n).shape == expected


@pytest.mark.parametrize(
    ("extra", "n", "cause"),
    [
        ([], 0, "division by zero"),
        ([], -1, "negative length"),
        ([], 2**62, "does not fit in 64 bits"),
        ([2**40, 2**40, 0], 1, "too large"),
        ([1] * 70, 1, "at most 64 dimensions"),
    ],
)
def test_an_impossible_shape_is_a_value_error(borrower, extra, n, cause):
    with pytest.raises(ValueError, match=cause):
        borrower.sized(X, extra, n)


@pytest.mark.parametrize("keepdim", [False, True])
@pytest.mark.parametrize("dims", [None, (0,), (-1, 0), (0, 1, 2)], ids=str)
def test_reduce_follows_numpy(borrower, dims, keepdim):
    assert borrower.collapsed(X, dims, keepdim).shape == X.sum(dims, keepdims=keepdim).shape


def test_reduce_refuses_bad_dimensions(borrower):
    with pytest.raises(IndexError, match="dimension 3 is out of range"):
        borrower.collapsed(X, [3])
    with pytest.raises(ValueError, match="given twice"):
        borrower.collapsed(X, [0, -3])
