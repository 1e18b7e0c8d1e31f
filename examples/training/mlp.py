"""Trains a small classifier with the runtime alone."""

from collections.abc import Sequence
from itertools import pairwise

import opsmith
from opsmith import Tensor

WIDTHS = (64, 128, 10)
BATCH = 32


def make_parameters() -> list[Tensor]:
    """A weight and a bias for each layer."""
    generator = opsmith.Generator().manual_seed(0)
    parameters = []
    for inputs, outputs in pairwise(WIDTHS):
        weight = opsmith.randn(inputs, outputs, generator=generator) / inputs**0.5
        parameters += [weight.requires_grad_(), opsmith.zeros(outputs, requires_grad=True)]
    return parameters


def make_batches(count: int) -> list[tuple[Tensor, Tensor]]:
    """Random points, each labelled by which of its first ten coordinates is the greatest."""
    generator = opsmith.Generator().manual_seed(1)
    points = opsmith.randn(count, BATCH, WIDTHS[0], generator=generator)
    return [(x, x[:, : WIDTHS[-1]].argmax(1, keepdim=True)) for x in points]


def loss_of(parameters: Sequence[Tensor], x: Tensor, labels: Tensor) -> Tensor:
    w1, b1, w2, b2 = parameters
    scores = b2.addmm(b1.addmm(x, w1).relu(), w2)
    return -scores.log_softmax(1).gather(1, labels).mean()


class SGD:
    def __init__(self, parameters: Sequence[Tensor], rate: float) -> None:
        self.parameters, self.rate = list(parameters), rate

    def step(self) -> None:
        """Call this under `no_grad`."""
        for parameter in self.parameters:
            if (gradient := parameter.grad) is not None:
                parameter.sub_(gradient, alpha=self.rate)
                parameter.grad = None


def train_step(optimiser: SGD, x: Tensor, labels: Tensor) -> float:
    loss = loss_of(optimiser.parameters, x, labels)
    loss.backward()
    with opsmith.no_grad():
        optimiser.step()
    return float(loss.detach())


if __name__ == "__main__":
    sgd = SGD(make_parameters(), 0.2)
    for number, batch in enumerate(make_batches(301)):
        value = train_step(sgd, *batch)
        if number % 100 == 0:
            print(f"step {number}: loss {value:.3f}")
