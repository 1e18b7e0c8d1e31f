"""One step of the example's MLP, beside the same in torch's own modules."""

from collections.abc import Iterator
from pathlib import Path

import torch

from .building import HERE, import_from
from .measure import Figure, seconds_in_turns


def run(scratch: Path) -> Iterator[Figure]:
    mlp = import_from(HERE.parent / "examples" / "training", "mlp")
    ours, (batch,) = mlp.SGD(mlp.make_parameters(), 0.001), mlp.make_batches(1)
    theirs = [torch.tensor(each.tolist(), requires_grad=True) for each in ours.parameters]
    x, labels = torch.tensor(batch[0].tolist()), torch.tensor(batch[1].tolist())[:, 0]

    # Its fused loss and one call for all the updates are the quickest that torch has in eager mode.
    def torch_step() -> float:
        w1, b1, w2, b2 = theirs
        loss = torch.nn.functional.cross_entropy(b2.addmm(b1.addmm(x, w1).relu(), w2), labels)
        gradients = torch.autograd.grad(loss, theirs)
        with torch.no_grad():
            torch._foreach_sub_(theirs, gradients, alpha=0.001)
        return loss.item()

    for _ in range(2):
        torch.testing.assert_close(mlp.train_step(ours, *batch), torch_step(), rtol=1e-4, atol=0)
    names = {"step": mlp.train_step, "ours": ours, "batch": batch, "torch_step": torch_step}
    mine, peer = seconds_in_turns([("step(ours, *batch)", names), ("torch_step()", names)])
    yield Figure("a training step, 32 x 64-128-10", "us", mine * 1e6, "torch", peer * 1e6, 0.45)
