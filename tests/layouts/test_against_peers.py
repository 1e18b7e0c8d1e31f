"""Every layout, against NumPy's dense result, and against SciPy and torch where they have one."""

from itertools import product
from typing import NamedTuple

import numpy as np
import pytest
import scipy.sparse
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import opsmith

pytestmark = pytest.mark.filterwarnings("ignore:Sparse:UserWarning")
seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
every_layout = pytest.mark.parametrize("layout", ["coo", "csr", "csc", "bsr", "bsc"])
DTYPES = ["float32", "float64", "complex64", "complex128", "float16", "int8", "int64"]


class Sample(NamedTuple):
    ours: opsmith.Tensor
    theirs: torch.Tensor
    dense: np.ndarray


def numbers(random, shape, dtype):
    """Small whole ones, so that every order of summing gives the same."""
    parts = random.integers(-3, 4, (2, *shape))
    return np.array(parts[0] + 1j * parts[1] if "complex" in str(dtype) else parts[0], dtype)


def build(layout, random, batch, matrix, dense, dtype, block=(1, 1)):
    shape = (*batch, *matrix, *dense)
    if layout == "coo":
        sizes = (*batch, *matrix)
        nnz = random.integers(12) if all(sizes) else 0
        parts = [
            np.array([random.integers(max(n, 1), size=nnz) for n in sizes]),
            numbers(random, (nnz, *dense), dtype),
        ]
    else:
        block = block if layout[0] == "b" else ()
        lines, length = (np.array(matrix) // (block or 1))[:: 1 if layout[2] == "r" else -1]
        nnz, index = random.integers(lines * length + 1), random.choice(["int32", "int64"])
        cells = np.sort(random.random((*batch, lines * length)).argsort()[..., :nnz])
        pointers = (cells[..., None] < np.arange(lines + 1) * length).sum(-2)
        parts = [pointers.astype(index), (cells % max(length, 1)).astype(index)]
        parts.append(numbers(random, (*batch, nnz, *block, *dense), dtype))
    name = f"sparse_{layout}_tensor"
    copies = [
        torch.empty(p.shape, dtype=torch.from_numpy(p).dtype).copy_(torch.from_numpy(p))
        for p in parts
    ]
    theirs = getattr(torch, name)(*copies, shape, check_invariants=True)
    expected = theirs.to_dense().numpy() if all(shape) else np.zeros(shape, dtype)
    return Sample(getattr(opsmith, name)(*parts, shape), theirs, expected)


@st.composite
def cases(draw, batches=((), (), (2,), (2, 3)), denses=((), (), (2,), (3, 2))):
    """The arguments of `build` after the layout."""
    block = draw(st.sampled_from([(1, 1), (2, 2), (2, 3), (3, 1)]))
    matrix = tuple(side * draw(st.sampled_from([2, 3, 1, 4, 0])) for side in block)
    random = np.random.default_rng(draw(st.integers(0, 999)))
    batch, dense, dtype = (draw(st.sampled_from(each)) for each in (batches, denses, DTYPES))
    return random, batch, matrix, dense, dtype, block


def parts_of(tensor):
    name = str(tensor.layout)[-3:]
    names = (
        ["indices"]
        if name == "coo"
        else ["crow_indices", "col_indices"]
        if name[2] == "r"
        else ["ccol_indices", "row_indices"]
    )
    return [getattr(tensor, each)() for each in (*names, "values")]


def same(tensor, expected):
    """It is valid, and has those elements."""
    if tensor.is_sparse:
        opsmith.sparse.validate_coo_args(*parts_of(tensor), tensor.shape, tensor.is_coalesced())
    elif tensor.layout is not opsmith.strided:
        opsmith.sparse.validate_compressed_args(*parts_of(tensor), tensor.shape, tensor.layout)
    np.testing.assert_array_equal(tensor.to_dense().numpy(), np.asarray(expected), strict=True)


def same_parts(ours, theirs):
    assert [p.tolist() for p in parts_of(ours)] == [p.tolist() for p in parts_of(theirs)]


@every_layout
@seeded
@given(case=cases())
def test_a_tensor_describes_itself_as_torchs_does(layout, case):
    ours, theirs, dense = build(layout, *case)
    same(ours, dense)
    assert (ours.shape, ours.nnz(), ours.is_sparse) == (
        theirs.shape,
        theirs._nnz(),
        theirs.is_sparse,
    )
    assert (ours.sparse_dim(), ours.dense_dim()) == (theirs.sparse_dim(), theirs.dense_dim())
    if layout == "coo":
        same_parts(ours.coalesce(), theirs.coalesce())
        ours, theirs = ours.coalesce(), theirs.coalesce()
    name = f"sparse_{layout}_tensor"
    inferred = getattr(torch, name)(*parts_of(theirs), check_invariants=False).shape
    # torch takes an empty matrix to be wide enough for one index.
    assert getattr(opsmith, name)(*parts_of(ours)).shape == inferred or not ours.nnz()


@every_layout
@seeded
@given(case=cases())
def test_every_conversion_keeps_the_elements(layout, case):
    ours, _, dense = build(layout, *case)
    for source, target in product(
        [ours, opsmith.asarray(dense)], ["coo", "csr", "csc", "bsr", "bsc"]
    ):
        options = {"blocksize": case[5] if target[0] == "b" else None, "dense_dim": len(case[3])}
        result = source.to_sparse(layout=getattr(opsmith, f"sparse_{target}"), **options)
        assert result.layout.name == f"sparse_{target}"
        same(result, dense)
        if source is not ours and not case[1] and dense.size:
            same_parts(
                result,
                torch.from_numpy(dense).to_sparse(
                    layout=getattr(torch, f"sparse_{target}"), **options
                ),
            )


@every_layout
@seeded
@given(case=cases())
def test_transposes_copies_and_scaling(layout, case):
    ours, _, dense = build(layout, *case)
    batch, inner = len(case[1]), len(case[3])
    for dims in [(batch, batch + 1), *[(0, 1)] * (batch == 2), *[(-1, -2)] * (inner == 2)]:
        same(ours.transpose(*dims), dense.swapaxes(*dims))
    ours.clone().values().fill_(9)
    ours.to(opsmith.complex128, copy=True).values().fill_(9)
    same(ours.to(opsmith.complex128), dense.astype(complex))
    reference = torch.from_numpy(dense)
    for text in ["s * 2", "0.5 * s", "s / 2", "-s", "s.conj() * 1"]:
        result = eval(text, {"s": ours})
        assert result.layout is ours.layout
        same(result, eval(text, {"s": reference}))


@every_layout
@seeded
@given(case=cases(), other=st.sampled_from(["coo", "csr", "csc", "bsr", "bsc"]))
def test_sums_agree_with_dense_ones(layout, case, other):
    a, b = build(layout, *case), build(other, *case)
    same(a.ours + b.ours, a.dense + b.dense)
    same(a.ours.sub(b.ours, alpha=2), a.dense - 2 * b.dense)
    assert (a.ours + b.ours).layout is a.ours.layout
    target = opsmith.tensor(b.dense)
    same(a.ours - target, a.dense - b.dense)
    target += a.ours
    same(target, a.dense + b.dense)
    for dim, keepdim in product([None, 0, -1, (0, 1), (1, -1)[: a.dense.ndim - 1]], [False, True]):
        same(a.ours.sum(dim, keepdim), torch.from_numpy(a.dense).sum(dim, keepdim))


@every_layout
@seeded
@given(case=cases(denses=[()]), width=st.sampled_from([1, 3, 0, 75]))
def test_products_agree_with_dense_ones(layout, case, width):
    random, batch, (rows, columns), _, dtype, _ = case
    ours, _, dense = build(layout, *case)
    for shape in [(), (width,), (*(batch or (2,)), width)]:
        right = numbers(random, (*shape[:-1], columns, *shape[-1:]), dtype)
        left = numbers(random, (*shape, rows), dtype)
        same(ours @ opsmith.asarray(np.asfortranarray(right)), dense @ right)
        same(opsmith.asarray(left) @ ours, left @ dense)


@every_layout
@pytest.mark.parametrize("dtype", ["float64", "complex128"])
@pytest.mark.parametrize(
    ("text", "batch", "shape"),
    [
        ("s @ x", (), (6,)),
        ("s @ x", (), (2, 6, 3)),
        ("s @ x", (2,), (6,)),
        ("s @ x", (2,), (6, 3)),
        ("x @ s", (), (4,)),
        ("x @ s", (2,), (3, 4)),
        ("s.mm(x)", (), (6, 3)),
        ("x.mm(s)", (), (3, 4)),
        ("s.mv(x)", (), (6,)),
        ("s.bmm(x)", (2,), (2, 6, 3)),
        ("x - s", (), (4, 6)),
    ],
)
def test_the_gradient_reaches_the_dense_operand(layout, dtype, text, batch, shape):
    random = np.random.default_rng(1)
    ours, _, dense = build(layout, random, batch, (4, 6), (), dtype, (2, 3))
    values, gradients = numbers(random, shape, dtype), []
    for package, s in ((opsmith, ours), (torch, torch.from_numpy(dense))):
        x = package.tensor(values, requires_grad=True)
        result = eval(text, {"s": s, "x": x})
        (result * result).real.sum().backward()
        gradients.append(x.grad)
    assert dense.any()
    same(*gradients)


@every_layout
@seeded
@given(case=cases(batches=[()], denses=[()]))
def test_the_way_through_scipy_keeps_the_elements(layout, case):
    ours, _, dense = build(layout, *case[:4], case[4].replace("16", "32"), case[5])
    array = opsmith.sparse.to_scipy(ours)
    assert array.format == layout.replace("bsc", "bsr")
    np.testing.assert_array_equal(array.toarray(), dense, strict=True)
    same(opsmith.sparse.from_scipy(array), dense)


@pytest.mark.parametrize("dtype", ["float32", "complex128", "int16"])
@pytest.mark.parametrize("power", [1, 8], ids=["even", "skewed"])
def test_many_entries_agree_with_scipy(dtype, power):
    random, shape, nnz = np.random.default_rng(0), (3000, 700), 300_000
    indices = (random.random((2, nnz)) ** power * np.array(shape)[:, None]).astype(np.int64)
    values = numbers(random, (nnz,), dtype)
    ours = opsmith.sparse_coo_tensor(indices, values, shape)
    theirs = scipy.sparse.coo_array((values, tuple(indices)), shape)
    for name in ("csr", "csc"):
        expected = theirs.asformat(name)
        converted = getattr(ours, f"to_sparse_{name}")()
        for part, other in zip(
            parts_of(converted), (expected.indptr, expected.indices, expected.data), strict=True
        ):
            np.testing.assert_array_equal(part.numpy(), other)
        for right in (numbers(random, size, dtype) for size in ((700,), (700, 64))):
            same(converted @ opsmith.asarray(right), expected @ right)
    np.testing.assert_array_equal(ours.coalesce().indices().numpy(), theirs.tocsr().tocoo().coords)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("index", ["int32", "int64"])
def test_rows_of_every_length_times_a_vector(dtype, index):
    dense = np.tril(np.random.default_rng(0).integers(1, 9, (70, 70)), -1).astype(dtype)
    vector = np.append(np.arange(69), np.inf).astype(dtype)  # No row has the last column.
    csr = scipy.sparse.csr_array(dense)
    pointers, indices = (opsmith.tensor(each.astype(index)) for each in (csr.indptr, csr.indices))
    ours = opsmith.sparse_csr_tensor(pointers, indices, opsmith.tensor(csr.data), csr.shape)
    np.testing.assert_array_equal((ours @ opsmith.tensor(vector)).numpy(), csr @ vector)
    for at, wrong in product([0, 1000, 1007, -1], [-1, 70, np.iinfo(index).min]):
        right = ours.col_indices()[at].item()
        ours.col_indices()[at] = wrong
        with pytest.raises(IndexError, match="col_indices"):
            ours @ opsmith.tensor(vector)
        ours.col_indices()[at] = right
