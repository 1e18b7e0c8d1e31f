"""Maps a call over the blocks of Dask's arrays."""

from functools import partial
from importlib import import_module
from math import isnan
from typing import Any

from .. import native
from ..deferred import Deferred, call_at, with_absent
from ..overloads import Overload
from ..trees import locate

# By name, so that a library passes the checkers where these are not installed.
_dask: Any = import_module("dask.array")
_numpy: Any = import_module("numpy")


def call(path: str, position: int, /, *args: Any, **kwargs: Any) -> object:
    overload, values = call_at(path, position, args, kwargs)
    deferred = Deferred(overload, values, _dask.Array, "Dask")
    arrays = [array for _, _, array in locate(_dask.Array, values)]
    batched = dict(overload.operator.batched if overload.operator.maps_batches else ())
    batches = []
    for slot, array in zip(deferred.slots, arrays, strict=True):
        batches.append(max(array.ndim - batched[slot], 0) if slot in batched else 0)
        _check_core(overload, slot, array, batches[-1])
    described = deferred.describe(arrays)
    present = [each for each in described if each]
    if not present:
        return native.pack(overload, described)
    inputs = [_names(f"x{i}", array.shape[batches[i] :]) for i, array in enumerate(arrays)]
    outputs = [_names(f"y{i}", each.shape[max(batches) :]) for i, each in enumerate(present)]
    dtypes = [_numpy.dtype(each.dtype) for each in present]
    results = _dask.apply_gufunc(
        partial(_on_blocks, deferred),
        "->".join(",".join(f"({','.join(each)})" for each in side) for side in (inputs, outputs)),
        *arrays,
        output_dtypes=dtypes if dtypes[1:] else dtypes[0],
        output_sizes={name: size for each in outputs for name, size in each.items()},
        allow_rechunk=True,  # Only so that the batches' chunks are aligned.
    )
    return native.pack(overload, with_absent(described, results if dtypes[1:] else [results]))


def _names(stem: str, sizes: tuple[int, ...]) -> dict[str, int]:
    return {f"{stem}_{dim}": size for dim, size in enumerate(sizes)}


def _check_core(overload: Overload, slot: int, array: Any, batch: int) -> None:
    name = next(each.name for each in overload.parameters if each.slot == slot)
    start = f"{overload.path}(): argument '{name}'"
    if split := {dim: -1 for dim in range(batch, array.ndim) if array.chunks[dim][1:]}:
        raise ValueError(
            f"{start}: the kernel needs all of dimension {next(iter(split))} at once, but it is in "
            f"several chunks; pass its .rechunk({split})"
        )
    if any(map(isnan, array.shape[batch:])):
        raise ValueError(f"{start}: a length is not known; call its compute_chunk_sizes()")


def _on_blocks(deferred: Deferred, *blocks: Any) -> object:
    results = native.run(deferred.overload, deferred.values([*map(_as_array, blocks)]))
    present = tuple(_as_array(each) for each in results if each is not None)
    return present if present[1:] else present[0]


def _as_array(block: Any) -> Any:
    """A block without dimensions may be a scalar."""
    return _numpy.asarray(block) if _numpy.isscalar(block) else block
