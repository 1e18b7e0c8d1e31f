"""Sparse float32 matrices, beside SciPy's and torch's."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse  # type: ignore[import-untyped]
import torch

import opsmith

from .measure import Figure, seconds_in_turns

ENTRIES_PER_ROW = 50

# Ours and torch's, and then SciPy's. Each makes its COO anew, since SciPy sorts one in place.
_COO = "m.sparse_coo_tensor(positions, values, shape, check_invariants=False)"
CASES = {
    "CSR times a vector": ("csr @ vector", "csr @ vector"),
    "CSR times 64 columns": ("csr @ matrix", "csr @ matrix"),
    "coalesce": (f"{_COO}.coalesce()", "[c := coo.copy(), c.sum_duplicates()][0]"),
    "COO to CSR": (f"{_COO}.to_sparse_csr()", "coo.tocsr()"),
}
_CHECKED = "m.sparse_csr_tensor(*parts, shape, check_invariants=True)"


def operands(entries: int, is_skewed: bool) -> list[dict[str, Any]]:
    """Positions in random order. With skew, a hundredth of the rows has a third of them."""
    random, side = np.random.default_rng(0), entries // ENTRIES_PER_ROW
    rows = random.random(entries) ** (4 if is_skewed else 1) * side
    positions = np.stack([rows.astype(np.int64), random.integers(side, size=entries)])
    arrays = {
        "positions": positions,
        "values": random.random(entries, np.float32),
        "vector": random.random(side, np.float32),
        "matrix": random.random((side, 64), np.float32),
    }
    shape = (side, side)
    coo = scipy.sparse.coo_array((arrays["values"], tuple(positions.astype(np.int32))), shape)
    csr = coo.tocsr()
    sides: list[dict[str, Any]] = []
    for m in (opsmith, torch):
        parts = [m.tensor(each) for each in (csr.indptr, csr.indices, csr.data)]
        names = {"m": m, "parts": parts, "shape": shape} | {
            k: m.tensor(v) for k, v in arrays.items()
        }
        sides.append(names | {"csr": eval(_CHECKED, dict(names))})
    return [*sides, {"coo": coo, "csr": csr, **arrays}]


def _check(ours: opsmith.Tensor, scipys: Any) -> None:
    is_dense = ours.layout is opsmith.strided
    found, expected = (ours, scipys) if is_dense else (ours.values(), scipys.data)
    np.testing.assert_allclose(np.asarray(found, np.float32), expected, rtol=1e-3)


def run(scratch: Path) -> Iterator[Figure]:
    warnings.filterwarnings("ignore", "Sparse", UserWarning)
    for exponent in (6, 7):
        for spread in ("even", "skewed"):
            ours, torchs, scipys = operands(10**exponent, spread == "skewed")
            label = f"10^{exponent}, {spread}"
            for name, (common, other) in CASES.items():
                _check(eval(common, dict(ours)), eval(other, dict(scipys)))
                mine, *peers = seconds_in_turns([(common, ours), (common, torchs), (other, scipys)])
                best, peer = min(zip(peers, ("torch", "SciPy"), strict=True))
                yield Figure(f"{name}, {label}", "ms", mine * 1e3, peer, best * 1e3, 1)
            mine, best = seconds_in_turns([(_CHECKED, ours), (_CHECKED, torchs)])
            yield Figure(f"checked CSR, {label}", "ms", mine * 1e3, "torch", best * 1e3, 0.5)
