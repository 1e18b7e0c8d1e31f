"""With examples/aten, stubs from PyTorch's file check ordinary code."""

import pytest

from support import PYTORCH_FILE, ROOT, assert_types, opsmith

PROGRAM = """
from typing import assert_type
import numpy as np
import aten
from aten import Size, Tensor

x = aten.tensor([[1.0, 2.0]], dtype=aten.double)
assert_type(x + x, Tensor)
assert_type(2 - x / 3 @ x.T, Tensor)
assert_type((x > 0) & (1 | x.long()), Tensor)
assert_type(-x[0, ..., None], Tensor)
x[x == 1] = 0
x **= 2
x.requires_grad = True
assert_type(len(x), int)
assert_type(x.size(), Size)
assert_type([row.sum() for row in x], list[Tensor])
assert_type(aten.from_numpy(np.ones(2)).float().grad, Tensor | None)
assert_type(aten.finfo(aten.float).eps * aten.pi, float)
y = x + "1"  # refused
x[0.5]  # refused
aten.tensor([1], dtype="int32")  # refused
"""


@pytest.mark.long
def test_the_stubs_check_what_pytorch_binds_by_hand(tmp_path):
    files = PYTORCH_FILE, ROOT / "examples/aten/ops.yaml"
    assert opsmith("generate", *files, "--only", "stubs", "-o", tmp_path).exit_code == 0
    assert_types(PROGRAM, tmp_path, tmp_path / "aten", search=tmp_path)
