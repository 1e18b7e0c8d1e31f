"""What every declared struct has."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, ClassVar

# It gives the value as the field holds it, or raises what a call with that argument would.
check_field: Callable[[int, int, object], object] = import_module(".._C", __package__)._check_field


class Record:
    """A declared subclass has its name, its position among the structs, and its fields in order."""

    __slots__ = ()
    __hash__: ClassVar[None] = None  # type: ignore[assignment]  # pyright: ignore[reportIncompatibleMethodOverride]
    _name: ClassVar[str]
    _position: ClassVar[int]
    _fields: ClassVar[tuple[str, ...]]

    def __setattr__(self, name: str, value: object) -> None:
        if name in self._fields:
            value = check_field(self._position, self._fields.index(name), value)
        object.__setattr__(self, name, value)

    def __delattr__(self, name: str) -> None:
        if name in self._fields:
            raise AttributeError(f"the field {name!r} cannot be deleted")
        object.__delattr__(self, name)

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return self._values() == other._values()

    def __repr__(self) -> str:
        fields = (f"{name}={value!r}" for name, value in self._values().items())
        return f"{type(self).__name__}({', '.join(fields)})"

    def __getstate__(self) -> tuple[dict[str, Any], dict[str, Any]]:
        state: Any = object.__getstate__(self)
        attributes, slots = state if isinstance(state, tuple) else (state, {})
        return attributes or {}, slots

    def __setstate__(self, state: tuple[dict[str, Any], dict[str, Any]]) -> None:
        # By the declared constructor, so that a field that is newer than the pickle has a value.
        declared: Any = next(each for each in type(self).__mro__ if Record in each.__bases__)
        values = state[0] | state[1]
        declared.__init__(
            self, **{name: values.pop(name) for name in self._fields if name in values}
        )
        for name, value in values.items():
            setattr(self, name, value)

    def _values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._fields}
