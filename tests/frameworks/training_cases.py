"""The two examples of one model."""

from importlib import import_module
from pathlib import Path

import jax
import pytest
import torch


@pytest.fixture
def example(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples" / "training")
    return import_module


def test_a_jax_model_has_the_losses_of_the_torch_one(fastnorm, example):
    with_torch, with_jax = example("with_torch"), example("with_jax")
    # As `with_torch.train` draws them.
    torch.manual_seed(0)
    state = with_torch.Model(fastnorm.rms_norm).state_dict()
    batches = [torch.randn(40 + step % 3, 16) for step in range(60)]
    start, batches = jax.tree.map(lambda t: jax.numpy.array(t.numpy()), (dict(state), batches))

    expected = with_torch.train(fastnorm.rms_norm, False)
    assert with_jax.train(start, batches) == pytest.approx(expected, rel=1e-3)
