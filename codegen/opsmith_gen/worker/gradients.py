"""Finds whether a gradient reaches an argument, and holds it against finite differences."""

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .calls import arrays_in, evaluate, failure, make, shape_and_dtype

_Numbers: TypeAlias = NDArray[Any]
_Function: TypeAlias = Callable[[dict[str, Any]], list[Any]]

# Between them these lie in the domain of most functions, and on both sides of most kinks.
_RANGES = ((-0.9, 0.9), (0.1, 0.9), (1.1, 1.9))
# The step and the tolerance, by whether the numbers are in double precision.
_STEPS = {True: (1e-6, 1e-5), False: (1e-2, 3e-2)}
# A kink or a jump may lie within one step of a point, and hardly of three.
_POINTS = 3


class _LikeTorch:
    def __init__(self, package: Any) -> None:
        self._package = package

    def array(self, numbers: _Numbers, model: Any) -> Any:
        return self._package.tensor(numbers.tolist(), dtype=model.dtype).reshape(model.shape)

    def pull_back(
        self, function: _Function, inputs: dict[str, Any], weights: list[_Numbers]
    ) -> list[Any]:
        """The gradient of each input, or None where there is none."""
        leaves = [each.detach().requires_grad_() for each in inputs.values()]
        # A copy, unlike a leaf, can be written to.
        outputs = function({name: leaf.clone() for name, leaf in zip(inputs, leaves, strict=True)})
        pairs = [(o, self.array(w, o)) for o, w in zip(outputs, weights, strict=True)]
        if not (tracked := [pair for pair in pairs if pair[0].requires_grad]):
            return [None] * len(leaves)
        ends, given = zip(*tracked, strict=True)
        return list(self._package.autograd.grad(ends, leaves, given, allow_unused=True))


class _LikeJax(_LikeTorch):
    def array(self, numbers: _Numbers, model: Any) -> Any:
        return self._package.numpy.asarray(numbers, model.dtype)

    def pull_back(
        self, function: _Function, inputs: dict[str, Any], weights: list[_Numbers]
    ) -> list[Any]:
        outputs, pull = self._package.vjp(function, inputs)
        # JAX's cotangents are the conjugates of torch's gradients.
        (found,) = pull([self.array(w.conj(), o) for o, w in zip(outputs, weights, strict=True)])
        return [found[name].conj() if found[name].any() else None for name in inputs]


def gradient(
    source: str, variables: list[list[str]], names: list[str], package: str, compares: bool
) -> dict[str, Any]:
    """Whether a gradient `reaches` the variables in `names`, and what is `wrong` with it."""
    module = import_module(package)
    framework = (_LikeJax if hasattr(module, "vjp") else _LikeTorch)(module)

    def function(inputs: dict[str, Any]) -> list[Any]:
        scope = make(variables) | inputs
        # An operator without a result has written to an argument, which is then the first.
        result = evaluate(source, scope)
        arrays = arrays_in(scope[variables[0][0]] if result is None else result)
        return [each for each in arrays if _dtype(each).startswith(("float", "complex"))]

    models = {name: array for name, array in make(variables).items() if name in names}
    check = _Check(framework, function, models)
    try:
        reaches = any(map(check.reaches, check.points()))
        if not reaches and not any(_numbers(each).size for each in function(models)):
            return {"is_empty": True}
    except Exception as error:
        return failure(error)
    return {"reaches": reaches, "wrong": check.mismatch() if reaches and compares else ""}


class _Check:
    def __init__(self, framework: _LikeTorch, function: _Function, models: dict[str, Any]) -> None:
        self._framework, self._function, self._models = framework, function, models
        self._random = np.random.default_rng(0)

    def points(self) -> Iterator[dict[str, _Numbers]]:
        """The given arguments, then others. A formula may be 0 at the first."""
        yield {name: _numbers(model) for name, model in self._models.items()}
        yield from filter(self._values, map(self._point, _RANGES))

    def reaches(self, point: dict[str, _Numbers]) -> bool:
        weights = [self._draw(each, (1, 2)) for each in self._function(self._arrays(point))]
        return any(each is not None for each in self._pull_back(point, weights))

    def mismatch(self) -> str:
        for bounds in _RANGES:
            found = [self._compare(self._point(bounds)) for _ in range(_POINTS)]
            if all(found):
                return f"with elements from {bounds[0]} to {bounds[1]}, {found[0]}"
        return ""

    def _compare(self, point: dict[str, _Numbers]) -> str:
        """Compares the slopes of a random sum of the results, in a random direction."""
        outputs = self._values(point)
        if not outputs or not all(map(np.array_equal, outputs, self._values(point))):
            return ""  # The function is not defined here, or it is random.
        arrays = [*self._models.values(), *self._function(self._arrays(point))]
        step, tolerance = _STEPS[all(_dtype(a) in ("float64", "complex128") for a in arrays)]
        direction = self._point((-1, 1))
        ahead, behind = (
            self._values({name: point[name] + each * direction[name] for name in point})
            for each in (step, -step)
        )
        if not [a.shape for a in outputs] == [a.shape for a in ahead] == [a.shape for a in behind]:
            return ""
        weights = [self._draw(each, (-1, 1)) for each in outputs]
        terms = zip(weights, ahead, behind, strict=True)
        expected = sum(np.vdot(w, a - b).real for w, a, b in terms) / (2 * step)
        try:
            pairs = zip(self._pull_back(point, weights), direction.values(), strict=True)
        except Exception as error:
            return "the formula raises {error}: {message}".format_map(failure(error))
        got = sum(np.vdot(_numbers(g), d).real for g, d in pairs if g is not None)
        if abs(got - expected) <= tolerance * max(1, abs(expected)):
            return ""
        return f"the formula gives the slope {got:.6g}, and finite differences {expected:.6g}"

    def _pull_back(self, point: dict[str, _Numbers], weights: list[_Numbers]) -> list[Any]:
        return self._framework.pull_back(self._function, self._arrays(point), weights)

    def _values(self, point: dict[str, _Numbers]) -> list[_Numbers]:
        """Empty where the call fails, or a result is not finite."""
        try:
            outputs = list(map(_numbers, self._function(self._arrays(point))))
        except Exception:
            return []
        return outputs if all(np.isfinite(each).all() for each in outputs) else []

    def _arrays(self, point: dict[str, _Numbers]) -> dict[str, Any]:
        return {name: self._framework.array(point[name], self._models[name]) for name in point}

    def _point(self, bounds: tuple[float, float]) -> dict[str, _Numbers]:
        return {name: self._draw(model, bounds) for name, model in self._models.items()}

    def _draw(self, model: Any, bounds: tuple[float, float]) -> _Numbers:
        real, imaginary = self._random.uniform(*bounds, (2, *model.shape))
        return np.asarray(real + 1j * imaginary if "complex" in _dtype(model) else real)


def _dtype(array: Any) -> str:
    return shape_and_dtype(array)[1]


def _numbers(array: Any) -> _Numbers:
    return np.array(array.tolist()).reshape(tuple(array.shape))
