"""Converts a model's weights in the middle of training. Its optimiser keeps its references."""

from collections.abc import Sequence

from mlp import SGD, make_batches, make_parameters, train_step

import opsmith
from opsmith import Tensor


def convert(parameters: Sequence[Tensor], dtype: opsmith.dtype) -> None:
    for parameter in parameters:
        converted = parameter.detach().to(dtype).requires_grad_()
        converted.grad = None if parameter.grad is None else parameter.grad.to(dtype)
        opsmith.utils.swap_tensors(parameter, converted)


if __name__ == "__main__":
    model = make_parameters()
    sgd = SGD(model, 0.2)
    for dtype in (opsmith.float32, opsmith.float64):
        convert(model, dtype)
        losses = [train_step(sgd, x.to(dtype), labels) for x, labels in make_batches(100)]
        print(f"{sgd.parameters[0].dtype}: loss {losses[0]:.3f} to {losses[-1]:.3f}")
