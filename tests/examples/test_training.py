import importlib
import re
import sys

import pytest
import torch

from support import ROOT, mypy_errors, run

FOLDER = ROOT / "examples" / "training"


@pytest.fixture
def example(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    return importlib.import_module


def test_the_mlp_has_torchs_losses_from_the_same_weights(example):
    mlp = example("mlp")
    ours, batches = mlp.SGD(mlp.make_parameters(), 0.2), mlp.make_batches(200)
    w1, b1, w2, b2 = (torch.tensor(each.tolist(), requires_grad=True) for each in ours.parameters)
    theirs, expected = torch.optim.SGD([w1, b1, w2, b2], lr=0.2), []
    for x, labels in batches:
        scores = (torch.from_dlpack(x) @ w1 + b1).relu() @ w2 + b2
        loss = torch.nn.functional.cross_entropy(scores, torch.from_dlpack(labels)[:, 0])
        theirs.zero_grad()
        loss.backward()
        theirs.step()
        expected.append(loss.item())

    assert [mlp.train_step(ours, *batch) for batch in batches] == pytest.approx(expected, rel=1e-3)
    assert expected[-1] < expected[0] / 2


def test_training_goes_on_after_the_weights_are_converted():
    printed = run(sys.executable, FOLDER / "convert.py").stdout
    single, double = re.findall(r"opsmith\.(\w+): loss (\S+) to (\S+)", printed)
    assert (single[0], double[0]) == ("float32", "float64")
    assert float(single[1]) > float(single[2]) > float(double[2])


def test_the_examples_for_the_runtime_are_typed():
    assert mypy_errors([FOLDER / "mlp.py", FOLDER / "convert.py"], FOLDER) == []


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")
@pytest.mark.parametrize(
    "compiles", [False, pytest.param(True, marks=pytest.mark.long)], ids=["eager", "compiled"]
)
def test_a_torch_model_trains_as_with_torchs_own_rms_norm(fastnorm, example, compiles):
    train = example("with_torch").train
    expected = train(lambda x, gain: torch.nn.functional.rms_norm(x, (32,), gain, 1e-6), False)

    assert train(fastnorm.rms_norm, compiles) == pytest.approx(expected, rel=1e-3)
    assert expected[-1] < expected[0] / 2
