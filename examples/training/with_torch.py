"""Trains a torch model that uses `fastnorm.rms_norm`, eager and compiled."""

from collections.abc import Callable

import fastnorm.torch
import torch

Norm = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]


class Model(torch.nn.Module):
    def __init__(self, norm: Norm) -> None:
        super().__init__()
        self.first, self.last = torch.nn.Linear(16, 32), torch.nn.Linear(32, 1)
        self.gain = torch.nn.Parameter(torch.ones(32))
        self.norm = norm

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        scores: torch.Tensor = self.last(self.norm(self.first(x), self.gain).relu())
        return scores


def train(norm: Norm, compiles: bool) -> list[float]:
    torch.manual_seed(0)
    model = Model(norm)
    optimiser = torch.optim.SGD(model.parameters(), lr=0.05)
    forward = torch.compile(model, fullgraph=True, dynamic=True) if compiles else model
    losses = []
    for step in range(60):
        x = torch.randn(40 + step % 3, 16)
        loss = (forward(x) - x[:, :1].abs()).square().mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    return losses


if __name__ == "__main__":
    for name in ("eager", "compiled"):
        history = train(fastnorm.rms_norm, name == "compiled")
        print(f"{name}: loss {history[0]:.3f} to {history[-1]:.3f}")
