"""`derivatives` as a `jax.custom_vjp`."""

from collections.abc import Callable, Sequence
from functools import partial
from math import prod
from typing import Any

from ..deferred import Deferred
from ..gradients import derivatives_of, formulas_for
from ..recording import Formula
from ..trees import locate, map_only
from .api import jax

_ADVICE = "pass it through jax.lax.stop_gradient"


def with_gradient(deferred: Deferred, function: Callable[..., Any]) -> Callable[..., Any]:
    count = deferred.overload.operator.arguments
    declared, _ = derivatives_of(deferred.overload.operator)

    def forward(*primals: Any) -> tuple[Any, Any]:
        arrays = [each.value for each in primals]
        pairs = zip(deferred.slots, primals, strict=True)
        formulas_for(deferred.overload, {slot for slot, each in pairs if each.perturbed}, _ADVICE)
        # What is kept must not depend on `perturbed`: jit mixes up the traces of this function.
        formulas = [f for f in declared if not set(deferred.slots).isdisjoint(f.inputs)]
        results = differentiable(*arrays)
        by_slot = [*deferred.values(arrays)[:count], *results]
        types = [map_only(jax.Array, _type_of, each) for each in by_slot]
        saved = {slot for each in formulas for slot, attribute in each.saved if not attribute}
        kept = {slot: by_slot[slot] for slot in saved if locate(jax.Array, [by_slot[slot]])}
        # To JAX, the function is a constant and only `kept` holds arrays.
        pull_back = partial(_pull_back, formulas, types, count)
        return results, jax.tree_util.Partial(pull_back, kept)

    differentiable = jax.custom_vjp(function)
    differentiable.defvjp(forward, lambda pull_back, given: pull_back(given), symbolic_zeros=True)
    return differentiable  # type: ignore[no-any-return]


def _type_of(array: Any) -> Any:
    return jax.ShapeDtypeStruct(array.shape, array.dtype)


def _pull_back(
    formulas: list[Formula],
    types: list[Any],
    count: int,
    kept: dict[int, Any],
    cotangents: Sequence[Any],
) -> tuple[Any, ...]:
    """Formulas follow torch, whose complex gradients are the conjugates of JAX's."""
    given = tuple(
        each.conj() if isinstance(each, jax.Array) and each.dtype != jax.float0 else _zeros(type_)
        for each, type_ in zip(cotangents, types[count:], strict=True)
    )
    by_slot: dict[int, Any] = {}
    for inputs, function, saved in formulas:
        values = [
            _attribute(types[s], name) if name else kept.get(s, types[s]) for s, name in saved
        ]
        result = function(given if given[1:] else given[0], *values)
        by_slot.update(zip(inputs, result if inputs[1:] else [result], strict=True))
    gradients = []
    for slot, index, type_ in locate(jax.ShapeDtypeStruct, types[:count]):
        found = by_slot.get(slot)
        found = found if found is None or index is None else found[index]
        gradients.append(None if found is None else _fitted(found, type_))
    return tuple(gradients)


def _zeros(type_: Any) -> Any:
    return None if type_ is None else jax.numpy.zeros(type_.shape, type_.dtype)


def _attribute(type_: Any, name: str) -> Any:
    """What a formula may keep of a tensor, for an array that is contiguous and on no device yet."""
    if type(type_) is tuple:
        return tuple(_attribute(each, name) for each in type_)
    if not isinstance(type_, jax.ShapeDtypeStruct):
        return None
    strides = tuple(prod(type_.shape[dim + 1 :]) for dim in range(type_.ndim))
    own = {"numel": type_.size, "stride": strides, "storage_offset": 0, "device": None}
    return own[name] if name in own else getattr(type_, name)


def _fitted(gradient: Any, type_: Any) -> Any:
    """Summed to the input's shape, and in its dtype."""
    if not jax.numpy.issubdtype(type_.dtype, jax.numpy.inexact):
        return None
    gradient = gradient.sum(tuple(range(gradient.ndim - type_.ndim)))
    ones = tuple(dim for dim, size in enumerate(type_.shape) if size == 1)
    gradient = gradient.sum(ones, keepdims=True).conj()
    is_complex = jax.numpy.issubdtype(type_.dtype, jax.numpy.complexfloating)
    return (gradient if is_complex else gradient.real).astype(type_.dtype)
