"""CUDA's devices, streams and events. A device may be given by its index, or as None for the
current one.
"""

from __future__ import annotations

from . import _types, backends
from ._ops import _C

__all__ = [
    "Event",
    "Stream",
    "current_device",
    "current_stream",
    "default_stream",
    "device",
    "device_count",
    "empty_cache",
    "is_available",
    "stream",
    "synchronize",
]


def _cuda_device(given: _types.device | str | int | None) -> _types.device:
    return backends._device_of_type("cuda", given)


def is_available() -> bool:
    """Tell whether Opsmith was built with CUDA and finds a GPU.

    No device is initialised, but CUDA's driver is, so a child of `fork` can then use no GPU.
    """
    return device_count() > 0


def device_count() -> int:
    """Count the GPUs.

    Example:
        >>> opsmith.cuda.is_available() == (opsmith.cuda.device_count() > 0)
        True
    """
    return backends.device_count("cuda")


def current_device() -> int:
    """Give the index of this thread's current GPU."""
    return backends.current_device("cuda").index or 0


def synchronize(device: _types.device | str | int | None = None) -> None:
    """Wait for all the work on a GPU."""
    backends.synchronize(_cuda_device(device))


def empty_cache() -> None:
    """Give the memory of freed tensors back to the driver, for other packages and processes.

    Opsmith otherwise keeps that memory for its next tensors. This waits for all the work on each
    GPU on which Opsmith has allocated, and touches no other. Without CUDA it does nothing.

    Example:
        >>> opsmith.cuda.empty_cache()
    """
    _C._empty_cache(_types._device_to_native("cuda")[0])


class Stream(backends.Stream):
    """A CUDA stream, which does not wait for the default one.

    Args:
        device: The GPU that it belongs to.
    """

    def __init__(self, device: _types.device | str | int | None = None) -> None:
        super().__init__(_cuda_device(device))

    @property
    def cuda_stream(self) -> int:
        """The `cudaStream_t`."""
        return self.handle


class Event(backends.Event):
    """A CUDA event.

    Args:
        enable_timing: Lets `elapsed_time` use the event.
    """

    def record(self, stream: backends.Stream | None = None) -> None:
        """Put the event after all the work that is now on a stream, or on the current one."""
        super().record(stream or current_stream())


def current_stream(device: _types.device | str | int | None = None) -> Stream:
    """Give the stream on which this thread's operators run on a GPU."""
    return Stream._of(_C._Stream.current(_types._device_to_native(_cuda_device(device))))


def default_stream(device: _types.device | str | int | None = None) -> Stream:
    """Give a GPU's legacy default stream."""
    return Stream._of(_C._Stream.default(_types._device_to_native(_cuda_device(device))))


class device(backends.device):
    """A context manager that makes a GPU this thread's current one, and leaves streams alone.

    Args:
        device: That GPU. None does nothing.
    """

    def __init__(self, device: _types.device | str | int | None) -> None:
        super().__init__(None if device is None else _cuda_device(device))


class stream(backends.stream):
    """A context manager that makes a stream, and its GPU, current for this thread.

    Args:
        stream: That stream. None does nothing.
    """
