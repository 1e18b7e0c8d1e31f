"""The table of dtypes. A dtype's position is its C value, so a new one goes at the end."""

from collections.abc import Collection, Sequence
from enum import IntEnum
from typing import NamedTuple


class Category(IntEnum):
    """In the order of promotion. The names after `BOOL` are also words of the key `dtypes`."""

    BOOL = 0
    INTEGER = 1
    FLOATING = 2
    COMPLEX = 3


class DType(NamedTuple):
    """One element type.

    Attributes:
        enumerator: Its name in `opsmith::DType`.
        cpp: The C++ type of an element.
        numpy: NumPy's scalar type, if NumPy has one.
        synonyms: How else a schema may spell it as a default.
        real: The dtype of a complex number's parts.
        is_standard: Otherwise only a library that names it knows it, and no word such as `all`
            stands for it.
        promotions: Pairs of another dtype and the common one, where that is neither of the two.
    """

    name: str
    category: Category
    itemsize: int
    enumerator: str
    cpp: str
    numpy: str | None
    synonyms: tuple[str, ...] = ()
    real: str = ""
    is_standard: bool = True
    promotions: tuple[tuple[str, str], ...] = ()


_BOOL, _INTEGER, _FLOATING, _COMPLEX = Category

DTYPES = {
    dtype.name: dtype
    for dtype in (
        DType("bool", _BOOL, 1, "Bool", "bool", "np.bool_"),
        DType("uint8", _INTEGER, 1, "UInt8", "std::uint8_t", "np.uint8", ("byte",)),
        DType("uint16", _INTEGER, 2, "UInt16", "std::uint16_t", "np.uint16"),
        DType("uint32", _INTEGER, 4, "UInt32", "std::uint32_t", "np.uint32"),
        DType("uint64", _INTEGER, 8, "UInt64", "std::uint64_t", "np.uint64"),
        DType(
            "int8",
            _INTEGER,
            1,
            "Int8",
            "std::int8_t",
            "np.int8",
            ("char",),
        ),
        DType("int16", _INTEGER, 2, "Int16", "std::int16_t", "np.int16", ("short",)),
        DType("int32", _INTEGER, 4, "Int32", "std::int32_t", "np.int32", ("int",)),
        DType("int64", _INTEGER, 8, "Int64", "std::int64_t", "np.int64", ("long",)),
        DType("float16", _FLOATING, 2, "Float16", "opsmith::Float16", "np.float16", ("half",)),
        DType(
            "bfloat16",
            _FLOATING,
            2,
            "BFloat16",
            "opsmith::BFloat16",
            None,
            promotions=(("float16", "float32"),),
        ),
        DType("float32", _FLOATING, 4, "Float32", "float", "np.float32", ("float",)),
        DType("float64", _FLOATING, 8, "Float64", "double", "np.float64", ("double",)),
        DType(
            "complex64",
            _COMPLEX,
            8,
            "Complex64",
            "std::complex<float>",
            "np.complex64",
            ("cfloat",),
            real="float32",
            promotions=(("float64", "complex128"),),
        ),
        DType(
            "complex128",
            _COMPLEX,
            16,
            "Complex128",
            "std::complex<double>",
            "np.complex128",
            ("cdouble",),
            real="float64",
        ),
        *(
            DType(name, _FLOATING, 1, cpp, f"opsmith::{cpp}", None, is_standard=False)
            for name, cpp in [("float8_e4m3fn", "Float8E4M3FN"), ("float8_e5m2", "Float8E5M2")]
        ),
    )
}

# Only the runtime can change it.
DEFAULT_DTYPE = "float32"
NUMPY_DEFAULT_DTYPE = "float64"


def category(dtype: str) -> Category:
    return DTYPES[dtype].category


def dtype_sets() -> dict[str, tuple[str, ...]]:
    """The dtypes that each word such as `floating` stands for."""
    standard = tuple(name for name, dtype in DTYPES.items() if dtype.is_standard)
    by_category = {
        each.name.lower(): tuple(name for name in standard if category(name) is each)
        for each in Category
        if each is not Category.BOOL
    }
    return {"all": standard, **by_category}


def canonical_name(word: str) -> str:
    """The name of the dtype that has this synonym. Any other word stays as it is."""
    return next((dtype.name for dtype in DTYPES.values() if word in dtype.synonyms), word)


def adjusted(function: str, dtype: str, default: str = DEFAULT_DTYPE) -> str:
    """What `real`, `floating` or `widened` makes of a dtype."""
    if function == "real":
        return DTYPES[dtype].real or dtype
    if category(dtype) > Category.INTEGER:
        return dtype
    return default if function == "floating" else "int64"


def promoted(left: str, right: str) -> str | None:
    """The common dtype of two, by PyTorch's rules or else NumPy's. None if they have none."""
    if left == right:
        return left
    low, high = sorted((DTYPES[left], DTYPES[right]), key=lambda d: (d.category, d.itemsize))
    if not (low.is_standard and high.is_standard):
        return None
    unsigned, *others = sorted((low, high), key=lambda each: not each.name.startswith("uint"))
    if low.category is high.category and unsigned.name[0] == "u" != others[0].name[0]:
        size = max(2 * unsigned.itemsize, others[0].itemsize)
        return f"int{8 * size}" if size <= 8 else None
    return dict(low.promotions).get(high.name) or dict(high.promotions).get(low.name, high.name)


def holds_safely(to: str, source: str) -> bool:
    """As `numpy.can_cast`. Nothing else is cast to a dtype that NumPy lacks."""
    wide, narrow = DTYPES[to], DTYPES[source]
    if to == source or not wide.numpy or wide.category < narrow.category:
        return to == source
    room, size = (DTYPES[each.real or each.name].itemsize for each in (wide, narrow))
    if narrow.category is not Category.INTEGER:
        return room > size if source == "bfloat16" else room >= size
    if wide.category is not Category.INTEGER:
        return room > size or room == 8
    return room > size and (source.startswith("u") or not to.startswith("u"))


def cast(declared: Sequence[str], given: Collection[str]) -> str | None:
    """What NumPy's conventions make of a group's dtypes: the first declared that holds them all."""
    if len(set(given)) == 1 and set(given) <= set(declared):
        return next(iter(given))
    return next((to for to in declared if all(holds_safely(to, each) for each in given)), None)
