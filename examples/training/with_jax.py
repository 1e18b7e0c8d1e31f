"""Trains a JAX model that uses `fastnorm.rms_norm`, under `jit`."""

from collections.abc import Iterable

import fastnorm
import jax

Parameters = dict[str, jax.Array]


def loss(p: Parameters, x: jax.Array) -> jax.Array:
    hidden = fastnorm.rms_norm(x @ p["first.weight"].T + p["first.bias"], p["gain"])
    scores = jax.nn.relu(hidden) @ p["last.weight"].T + p["last.bias"]
    return ((scores - abs(x[:, :1])) ** 2).mean()


@jax.jit
def step(parameters: Parameters, x: jax.Array) -> tuple[Parameters, jax.Array]:
    value, gradients = jax.value_and_grad(loss)(parameters, x)
    return {name: each - 0.05 * gradients[name] for name, each in parameters.items()}, value


def train(parameters: Parameters, batches: Iterable[jax.Array]) -> list[float]:
    losses = []
    for x in batches:
        parameters, value = step(parameters, x)
        losses.append(float(value))
    return losses


if __name__ == "__main__":
    keys = iter(jax.random.split(jax.random.key(0), 64))
    shapes = {
        "first.weight": (32, 16),
        "first.bias": (32,),
        "last.weight": (1, 32),
        "last.bias": (1,),
    }
    start = {name: jax.random.normal(next(keys), shape) / 5 for name, shape in shapes.items()}
    batches = (jax.random.normal(key, (40, 16)) for key in keys)
    history = train(start | {"gain": jax.numpy.ones(32)}, batches)
    print(f"loss {history[0]:.3f} to {history[-1]:.3f}")
