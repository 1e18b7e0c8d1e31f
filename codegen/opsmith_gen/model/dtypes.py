"""The element types and the other enumerations, in the order of their C++ twins."""

from typing import NamedTuple


class DType(NamedTuple):
    name: str
    enumerator: str
    cpp: str
    numpy: str | None
    itemsize: int


DTYPES = {
    dtype.name: dtype
    for dtype in (
        DType("bool", "Bool", "bool", "np.bool_", 1),
        DType("uint8", "UInt8", "std::uint8_t", "np.uint8", 1),
        DType("uint16", "UInt16", "std::uint16_t", "np.uint16", 2),
        DType("uint32", "UInt32", "std::uint32_t", "np.uint32", 4),
        DType("uint64", "UInt64", "std::uint64_t", "np.uint64", 8),
        DType("int8", "Int8", "std::int8_t", "np.int8", 1),
        DType("int16", "Int16", "std::int16_t", "np.int16", 2),
        DType("int32", "Int32", "std::int32_t", "np.int32", 4),
        DType("int64", "Int64", "std::int64_t", "np.int64", 8),
        DType("float16", "Float16", "opsmith::Float16", "np.float16", 2),
        DType("bfloat16", "BFloat16", "opsmith::BFloat16", None, 2),
        DType("float32", "Float32", "float", "np.float32", 4),
        DType("float64", "Float64", "double", "np.float64", 8),
        DType("complex64", "Complex64", "std::complex<float>", "np.complex64", 8),
        DType("complex128", "Complex128", "std::complex<double>", "np.complex128", 16),
    )
}

# Only the runtime can change it.
DEFAULT_DTYPE = "float32"

# How schemas spell a default of type ScalarType.
DTYPE_SYNONYMS = {
    "byte": "uint8",
    "char": "int8",
    "short": "int16",
    "int": "int32",
    "long": "int64",
    "half": "float16",
    "float": "float32",
    "double": "float64",
    "cfloat": "complex64",
    "cdouble": "complex128",
}

# The members of each enumeration, by its schema type.
CONSTANTS: dict[str, tuple[str, ...]] = {
    "ScalarType": tuple(DTYPES),
    "Layout": ("strided", "sparse_coo", "sparse_csr", "sparse_csc", "sparse_bsr", "sparse_bsc"),
    "MemoryFormat": ("contiguous_format", "preserve_format", "channels_last", "channels_last_3d"),
}


def category(dtype: str) -> int:
    """From 0 for bool, through the integers and the floats, to 3 for complex numbers."""
    return next(i for i, word in enumerate(("bool", "int", "float", "complex")) if word in dtype)


def adjusted(function: str, dtype: str) -> str:
    """What `real`, `floating` or `widened` makes of a dtype."""
    if function == "real":
        return {"complex64": "float32", "complex128": "float64"}.get(dtype, dtype)
    if category(dtype) > 1:
        return dtype
    return DEFAULT_DTYPE if function == "floating" else "int64"
