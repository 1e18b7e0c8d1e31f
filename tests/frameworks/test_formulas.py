"""An operator with `equals` works on each kind of array, as the operators in its formula do."""

import sys

import dask.array
import numpy as np
import pytest
import torch

from support import LIBRARIES, run


def test_it_returns_its_named_results_and_refuses_what_its_schema_does(roamer):
    result = roamer.squares(np.array([[1.0, 2.0]]), scale=np.int8(3))
    assert (result.plain.tolist(), result.scaled.tolist()) == ([5], [15])
    assert roamer.squares(dask.array.ones((1, 2))).scaled.compute().tolist() == [2]
    with pytest.raises(TypeError, match=r"squares.*'scale' must be Scalar"):
        roamer.squares(np.ones(2), scale="3")


def test_torch_differentiates_and_maps_it(roamer):
    gradient = torch.func.grad(lambda x: roamer.squares(x, scale=2).scaled)
    x = torch.tensor([[1.0, 2.0]], requires_grad=True)
    roamer.squares(x).plain.sum().backward()
    assert (x.grad.tolist(), torch.vmap(gradient)(x).tolist()) == ([[2, 4]], [[4, 8]])


@pytest.mark.usefixtures("roamer")
def test_jax_compiles_and_differentiates_it():
    program = """if True:
        import jax, roamer
        gradient = jax.jit(jax.grad(lambda x: roamer.squares(x, scale=2).scaled))
        print(gradient(jax.numpy.array([1.0, 2.0])).tolist())
    """
    assert run(sys.executable, "-c", program, cwd=LIBRARIES).stdout == "[4.0, 8.0]\n"
