"""What `finfo`, `iinfo` and the array API's inspection return."""

from __future__ import annotations

from . import _ops, _types

__all__ = ["FloatInfo", "Inspection", "IntInfo"]

_INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
_KINDS = {
    "bool": ["bool"],
    "signed integer": _INTEGERS[:4],
    "unsigned integer": _INTEGERS[4:],
    "integral": _INTEGERS,
    "real floating": ["float16", "bfloat16", "float32", "float64"],
    "complex floating": ["complex64", "complex128"],
}
_KINDS["numeric"] = _INTEGERS + _KINDS["real floating"] + _KINDS["complex floating"]
# The bits of the fraction, and the greatest exponent.
_FORMATS = {"float16": (10, 15), "bfloat16": (7, 127), "float32": (23, 127), "float64": (52, 1023)}
_PARTS = {_ops.complex64: _ops.float32, _ops.complex128: _ops.float64}


def _is_of_kind(dtype: _types.dtype, kind: object) -> bool:
    if isinstance(kind, tuple):
        return any([_is_of_kind(dtype, each) for each in kind])  # noqa: C419
    if isinstance(kind, _types.dtype):
        return dtype is kind
    if not (isinstance(kind, str) and kind in _KINDS):
        raise ValueError(f"{kind!r} is no kind of dtype: give a dtype, or one of {list(_KINDS)}")
    return dtype.name in _KINDS[kind]


class _Limits:
    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value}" for name, value in vars(self).items())
        return f"{type(self).__name__}({fields})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Limits) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(repr(self))


class FloatInfo(_Limits):
    """The limits of a floating-point dtype.

    Attributes:
        dtype: That dtype, or for a complex one that of its parts.
        bits: The size of one number.
        eps: The distance from 1 to the next number.
        max: The greatest finite number.
        min: The negative of that.
        smallest_normal: The least positive number that has all its digits.
        tiny: The same.
    """

    def __init__(self, dtype: _types.dtype) -> None:
        self.dtype = _PARTS.get(dtype, dtype)
        if self.dtype.name not in _FORMATS:
            raise ValueError(f"finfo(): {dtype} is no floating-point dtype; use iinfo()")
        fraction, exponent = _FORMATS[self.dtype.name]
        self.bits = 8 * self.dtype.itemsize
        self.eps: float = 2.0**-fraction
        self.max: float = (2 - self.eps) * 2.0**exponent
        self.min = -self.max
        self.smallest_normal: float = 2.0 ** (1 - exponent)
        self.tiny = self.smallest_normal


class IntInfo(_Limits):
    """The limits of an integer dtype.

    Attributes:
        dtype: That dtype.
        bits: The size of one number.
        min: The least number.
        max: The greatest.
    """

    def __init__(self, dtype: _types.dtype) -> None:
        if dtype.name not in _INTEGERS:
            raise ValueError(f"iinfo(): {dtype} is no integer dtype")
        self.dtype = dtype
        self.bits = 8 * dtype.itemsize
        self.min = 0 if dtype.name.startswith("u") else -(1 << self.bits - 1)
        self.max = self.min + (1 << self.bits) - 1


class Inspection:
    """What ``array_api.__array_namespace_info__()`` returns."""

    def capabilities(self) -> dict[str, bool | int]:
        """Tell which of the standard's optional features there are."""
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": 64}

    def default_device(self) -> _types.device:
        """Give the CPU."""
        return _types.device("cpu")

    def devices(self) -> tuple[_types.device, ...]:
        """Give the CPU and each GPU."""
        from . import cuda

        gpus = (_types.device("cuda", index) for index in range(cuda.device_count()))
        return (self.default_device(), *gpus)

    def default_dtypes(self, *, device: _types.device | None = None) -> dict[str, _types.dtype]:
        """Give the default dtype of each kind, which is the same on every device."""
        real = _ops.get_default_dtype()
        return {
            "real floating": real,
            "complex floating": _ops.complex128 if real is _ops.float64 else _ops.complex64,
            "integral": _ops.int64,
            "indexing": _ops.int64,
        }

    def dtypes(
        self, *, device: _types.device | None = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, _types.dtype]:
        """Give the standard's dtypes by name, or only those of a kind."""
        standard = (each for each in _types.dtype if not each.name.endswith("float16"))
        return {each.name: each for each in standard if kind is None or _is_of_kind(each, kind)}
