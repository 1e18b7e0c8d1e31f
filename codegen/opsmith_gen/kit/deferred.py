"""A call that JAX or Dask makes later, on other arrays."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

from . import native
from .overloads import Overload, Values
from .trees import locate, map_only


class Described(NamedTuple):
    shape: tuple[int, ...]
    dtype: str
    fill: complex | None


class _Hole:
    """Stands for an array."""


class Deferred:
    """It holds no array, and can be pickled. `slots` has that of each array, in order."""

    def __init__(self, overload: Overload, values: Values, class_: type, package: str) -> None:
        self._place = overload.path, overload.position
        self.slots = [slot for slot, _, _ in locate(class_, values)]
        written = [slot for _, slot in overload.operator.accumulators] + [len(values) - 1]
        obstacle = overload.obstacle
        if not obstacle and set(written) & set(self.slots):
            obstacle = "it writes to an array that it is given"
        if obstacle:
            raise TypeError(f"{overload.path}() cannot take {package}'s arrays, since {obstacle}")
        # The caller may change a struct afterwards.
        self._values = deepcopy([map_only(class_, lambda _: _Hole(), each) for each in values])

    @property
    def overload(self) -> Overload:
        found: Overload = native.calls.OVERLOADS[self._place[0]][self._place[1]]
        return found

    def values(self, arrays: Sequence[Any]) -> Values:
        rest = iter(arrays)
        return [map_only(_Hole, lambda _: next(rest), each) for each in self._values]

    def describe(self, arrays: Sequence[Any]) -> list[Described | None]:
        """Check the call, and describe each result that is not None."""
        args, kwargs = self.overload.arguments(self.values(arrays))
        results = native.ops._C._describe(*self._place, *args, **kwargs)
        return [each and Described(*each) for each in results]


def call_at(
    path: str, position: int, args: Sequence[Any], kwargs: Mapping[str, Any]
) -> tuple[Overload, Values]:
    overload: Overload = native.calls.OVERLOADS[path][position]
    return overload, overload.values(args, kwargs)


def with_absent(described: Sequence[Described | None], results: Sequence[Any]) -> tuple[Any, ...]:
    """The results, with None in the place of each that is absent."""
    rest = iter(results)
    return tuple(each and next(rest) for each in described)
