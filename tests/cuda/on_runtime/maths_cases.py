"""The GPU's elementary functions of complex numbers, where they are hard."""

import pytest

import opsmith
from hard_numbers import BINARY, COMPLEX, UNARY, assert_close, on_cpu, operands


@pytest.mark.parametrize("dtype", COMPLEX)
@pytest.mark.parametrize("name", UNARY + BINARY)
def test_complex_functions_give_the_values_of_the_cpu(name, dtype):
    arrays = operands(name, dtype)
    result = getattr(opsmith, name)(*(opsmith.tensor(each, device="cuda") for each in arrays))
    assert_close(result.numpy(force=True), on_cpu(name, arrays), arrays)
