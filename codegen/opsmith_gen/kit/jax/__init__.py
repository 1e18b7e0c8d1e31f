"""Runs a library's kernels inside XLA, under any of JAX's transformations."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from .. import native
from ..batching import in_one_batch
from ..deferred import Deferred, call_at, with_absent
from ..trees import locate
from .api import jax, numpy
from .gradients import with_gradient

# A stored program names its handler, whose attribute holds only for these declarations.
_TARGET = f"{native.NAME}.{native.ops._C._digest}"
for _platform, _handler in native.ops._C._xla_handlers.items():
    jax.ffi.register_ffi_target(_TARGET, _handler, platform=_platform)


def prepare(path: str, position: int, attribute: bytes, /, *args: Any, **kwargs: Any) -> object:
    """The function of the arrays alone that makes this call. `attribute` has the other values."""
    overload, values = call_at(path, position, args, kwargs)
    deferred = Deferred(overload, values, jax.Array, "JAX")

    def launch(*arrays: Any) -> tuple[Any, ...]:
        return _launch(deferred, attribute, arrays)

    mappable = jax.custom_batching.custom_vmap(launch)
    mappable.def_vmap(partial(_mapped, deferred, mappable))
    differentiable = with_gradient(deferred, mappable)

    def call(*arrays: Any) -> object:
        return native.pack(overload, differentiable(*_varying_like(arrays, arrays)))

    call.__name__ = call.__qualname__ = f"{native.NAME}.{path}"
    return jax.jit(call, inline=True)


def _launch(deferred: Deferred, attribute: bytes, arrays: tuple[Any, ...]) -> tuple[Any, ...]:
    described = deferred.describe(arrays)
    types, operands, aliases = [], list(arrays), {}
    for index, result in enumerate(filter(None, described)):
        declared = jax.numpy.dtype(result.dtype)
        types.append(jax.ShapeDtypeStruct(result.shape, jax.dtypes.canonicalize_dtype(declared)))
        if result.fill is not None:
            aliases[len(operands)] = index
            start = numpy.array(result.fill, declared).astype(types[-1].dtype)
            operands.append(jax.numpy.full(result.shape, start))
    call = jax.ffi.ffi_call(_TARGET, types, input_output_aliases=aliases)
    results = call(*_varying_like(operands, arrays), call=attribute)
    return with_absent(described, _varying_like(results, arrays))


def _varying_like(arrays: Sequence[Any], models: Sequence[Any]) -> Sequence[Any]:
    """Under shard_map, each then varies where any model does, and JAX sums gradients to match.

    JAX's own function for that has changed its name between releases. XLA removes this `where`.
    """
    if not jax.sharding.get_abstract_mesh().manual_axes:
        return arrays
    firsts = [jax.lax.slice_in_dim(each.ravel(), 0, min(each.size, 1)) for each in models]
    varying = jax.numpy.concatenate([each != each for each in firsts]).any()
    return [jax.numpy.where(varying, each, each) for each in arrays]


def _mapped(
    deferred: Deferred,
    function: Callable[..., Any],
    _length: int,
    are_mapped: list[bool],
    *arrays: Any,
) -> tuple[Any, Any]:
    slots = {slot for slot, is_mapped in zip(deferred.slots, are_mapped, strict=True) if is_mapped}

    def on_item(items: list[Any]) -> Any:
        return function(*(a if i is None else i for a, i in zip(arrays, items, strict=True)))

    if values := in_one_batch(deferred.overload.operator, deferred.values(arrays), slots):
        results = function(*(array for _, _, array in locate(jax.Array, values)))
    else:
        pairs = zip(arrays, are_mapped, strict=True)
        results = jax.lax.map(on_item, [array if is_mapped else None for array, is_mapped in pairs])
    return results, jax.tree.map(lambda _: True, results)
