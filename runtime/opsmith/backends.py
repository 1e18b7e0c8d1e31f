"""Devices, streams and events of any back end, and the way to load a private-use one."""

from __future__ import annotations

import os

from . import _types
from ._ops import _C
from ._thread_stacks import ThreadStacks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

__all__ = [
    "Event",
    "Stream",
    "current_device",
    "current_stream",
    "default_stream",
    "device",
    "device_count",
    "load",
    "stream",
    "synchronize",
]


def _device_of_type(name: str, given: _types.device | str | int | None) -> _types.device:
    """An int is its index, and None the current one."""
    named = (
        _types.device(given)
        if isinstance(given, _types.device | str)
        else _types.device(name, given)
    )
    if named.type != name:
        raise ValueError(f"expected a device of the type {name}, not {named}")
    return named


def load(path: str | os.PathLike[str]) -> None:
    """Load the private-use back end from its shared library. A process can have one.

    Args:
        path: The library, whose code is run.

    Raises:
        RuntimeError: One is loaded already, or this is none of a version that Opsmith knows.
    """
    _C._load_backend(os.fsencode(os.path.realpath(path)))


def device_count(device: _types.device | str) -> int:
    """Count the devices of this one's type, without initialising any. It is 0 without a back end.

    Example:
        >>> opsmith.backends.device_count("cpu")
        1
    """
    return int(_C._device_count(_types._device_to_native(device)[0]))


def current_device(device: _types.device | str) -> _types.device:
    """Give this thread's current device of this one's type."""
    code, _ = _types._device_to_native(device)
    return _types._device_from_native(*_C._resolve_device((code, -1)))


def synchronize(device: _types.device | str) -> None:
    """Wait for all the work on a device."""
    _C._synchronize(_types._device_to_native(device))


class Stream:
    """A queue of work on one device. Work on different streams may overlap.

    Each device has 32 streams beside its default one, which are handed out in turn.

    Args:
        device: The device. One without an index is the current one of its type.
    """

    def __init__(self, device: _types.device | str) -> None:
        self._native = _C._Stream.next(_types._device_to_native(device))

    @classmethod
    def _of(cls, native: Any) -> Self:
        wrapper = cls.__new__(cls)
        wrapper._native = native
        return wrapper

    @property
    def device(self) -> _types.device:
        """The device that the stream belongs to."""
        return _types._device_from_native(*self._native.device())

    @property
    def handle(self) -> int:
        """The back end's own number for the stream, which is 0 for the default one."""
        return int(self._native.handle())

    def query(self) -> bool:
        """Tell whether all the work on the stream is done."""
        return bool(self._native.query())

    def synchronize(self) -> None:
        """Wait for all the work on the stream."""
        self._native.synchronize()

    def wait_event(self, event: Event) -> None:
        """Make later work on this stream wait for an event. The caller does not wait."""
        event._native.block(self._native)

    def wait_stream(self, stream: Stream) -> None:
        """Make later work on this stream wait for all that is on another now."""
        event = Event()
        event.record(stream)
        self.wait_event(event)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Stream):
            return NotImplemented
        return (self.device, self.handle) == (other.device, other.handle)

    def __hash__(self) -> int:
        return hash((self.device, self.handle))

    def __repr__(self) -> str:
        return f"<Stream {self.handle:#x} on {self.device}>"


class Event:
    """A point in a stream's work. It counts as reached until it is first recorded.

    Args:
        enable_timing: Lets `elapsed_time` use the event.
    """

    def __init__(self, enable_timing: bool = False) -> None:
        self._native = _C._Event(enable_timing)

    def record(self, stream: Stream) -> None:
        """Put the event after all the work that is on a stream now. Its device cannot change."""
        self._native.record(stream._native)

    def query(self) -> bool:
        """Tell whether the event has been reached."""
        return bool(self._native.query())

    def synchronize(self) -> None:
        """Wait until the event is reached."""
        self._native.synchronize()

    def elapsed_time(self, end_event: Event) -> float:
        """Give the milliseconds from this event to another. Both must have been reached."""
        return float(self._native.elapsed_milliseconds(end_event._native))


def current_stream(device: _types.device | str) -> Stream:
    """Give the stream on which this thread's operators run on a device."""
    return Stream._of(_C._Stream.current(_types._device_to_native(device)))


def default_stream(device: _types.device | str) -> Stream:
    """Give the stream that is current on a device until another is chosen."""
    return Stream._of(_C._Stream.default(_types._device_to_native(device)))


class device:
    """A context manager that makes a device this thread's current one of its type.

    Args:
        device: That device. None does nothing.
    """

    def __init__(self, device: _types.device | str | None) -> None:
        self._wanted = None if device is None else _types.device(device)
        self._earlier: ThreadStacks[_types.device] = ThreadStacks()

    def __enter__(self) -> None:
        if self._wanted is not None:
            earlier = current_device(self._wanted)
            _C._set_device(_types._device_to_native(self._wanted))
            self._earlier.push(earlier)

    def __exit__(self, *exception: object) -> None:
        if self._wanted is not None:
            _C._restore_device(_types._device_to_native(self._earlier.pop_top()))


class stream:
    """A context manager that makes a stream, and its device, current for this thread.

    Args:
        stream: That stream. None does nothing.
    """

    def __init__(self, stream: Stream | None) -> None:
        self._wanted = stream
        self._device = device(None if stream is None else stream.device)
        self._earlier: ThreadStacks[Stream] = ThreadStacks()

    def __enter__(self) -> None:
        self._device.__enter__()
        if self._wanted is not None:
            self._earlier.push(current_stream(self._wanted.device))
            self._wanted._native.make_current()

    def __exit__(self, *exception: object) -> None:
        if self._wanted is not None:
            self._earlier.pop_top()._native.make_current()
        self._device.__exit__()
