"""The rows of numbers, text, None and the small classes that a library exports."""

from collections.abc import Collection
from dataclasses import replace

from .. import defaults
from ..columns import Row, Shorthand
from ..dtypes import DEFAULT_DTYPE, DTYPES
from ..samples import constant, instance, literal

_BOOLS = frozenset({"True", "False"})
INTS = _BOOLS | {"int", "np.integer"}
_FLOATS = INTS | {"float", "np.floating"}
NUMBERS = _FLOATS | {"np.bool_", "complex"}
NUMBER = "complex | np.bool_ | np.integer | np.floating | np.complexfloating"


def _own_class(name: str, cpp: str, code: str) -> Row:
    return Row(
        annotation=name,
        result_annotation=name,
        expected=name,
        atoms=frozenset({name}),
        class_name=name,
        cpp=f"opsmith::{cpp}",
        converter=f"{name.lower()}_type",
        code=code,
    )


def _enumeration(name: str, cpp: str, torch: str, members: Collection[str], *usual: str) -> Row:
    samples = tuple(constant(name, member) for member in usual or list(members)[:2])
    return replace(
        _own_class(name, cpp, "i"),
        torch=torch,
        members=members,
        samples=samples,
        is_passed_to_python=True,
    )


_BOOL = Row(
    annotation="bool | np.bool_",
    result_annotation="bool",
    expected="bool",
    atoms=_BOOLS | {"np.bool_"},
    cpp="bool",
    converter="bool_type",
    code="i",
    torch="bool",
    primitive=bool,
    default=defaults.as_bool,
)
_INT = Row(
    annotation="int | np.integer",
    result_annotation="int",
    expected="int",
    atoms=INTS,
    cpp="std::int64_t",
    converter="int_type",
    code="i",
    torch="SymInt",
    primitive=int,
    default=defaults.as_int,
)
_FLOAT = Row(
    annotation="float | np.floating | np.integer",
    result_annotation="float",
    expected="float",
    atoms=_FLOATS,
    cpp="double",
    converter="float_type",
    code="f",
    torch="float",
    primitive=float,
    default=defaults.as_float,
)

PLAIN = {
    "bool": replace(_BOOL, is_passed_to_python=True),
    "SymBool": _BOOL,
    "int": replace(_INT, is_passed_to_python=True),
    "SymInt": _INT,
    "DeviceIndex": _INT,
    "float": replace(_FLOAT, is_passed_to_python=True),
    "SymFloat": _FLOAT,
    "Scalar": Row(
        annotation=NUMBER,
        result_annotation="Any",
        run_time_annotation="bool | int | float | complex",
        expected="Scalar",
        atoms=NUMBERS,
        shorthand=Shorthand(
            "Scalar", "A `bool`, `int`, `float` or `complex`, of Python or of NumPy."
        ),
        cpp="opsmith::Scalar",
        converter="scalar_type",
        code="s",
        torch="Scalar",
        is_passed_to_python=True,
        default=defaults.as_number,
    ),
    "str": Row(
        annotation="str",
        result_annotation="str",
        expected="str",
        atoms=frozenset({"str"}),
        cpp="std::string_view",
        cpp_result="std::string",
        converter="str_type",
        code="x",
        torch="str",
        is_passed_to_python=True,
        primitive=str,
        default=defaults.as_text,
    ),
    "None": Row(
        annotation="None",
        expected="None",
        atoms=frozenset({"None"}),
        converter="none_type",
        code="i",
        stands_alone=True,
        may_default_to_none=True,
    ),
    "Size": replace(
        _own_class("Size", "Shape", "i"),
        by_reference=True,
        torch="SymInt[]",
        samples=(instance("Size", "([1])", (1,)), instance("Size", "([2])", (2,))),
    ),
    "ScalarType": _enumeration(
        "dtype", "DType", "ScalarType", DTYPES.keys(), DEFAULT_DTYPE, "float64"
    ),
    "Layout": _enumeration(
        "layout",
        "Layout",
        "Layout",
        ("strided", "sparse_coo", "sparse_csr", "sparse_csc", "sparse_bsr", "sparse_bsc"),
    ),
    "MemoryFormat": _enumeration(
        "memory_format",
        "MemoryFormat",
        "MemoryFormat",
        ("contiguous_format", "preserve_format", "channels_last", "channels_last_3d"),
    ),
    "Device": replace(
        _own_class("device", "Device", "d"),
        torch="Device",
        is_passed_to_python=True,
        annotation="device | str",
        expected="device | str",
        atoms=frozenset({"device", "str"}),
        default=defaults.as_device,
        samples=(
            literal("cpu"),
            instance("device", "('cpu')", "cpu"),
            instance("device", "('meta')", "meta"),
        ),
        text_pattern="(cpu|cuda|meta)(:[0-9]+)?",
    ),
    "Generator": replace(
        _own_class("Generator", "Generator", "g"),
        result_annotation="",
        is_passed_to_python=True,
        can_be_saved=False,
        samples=(
            instance("Generator", "()", "seed 0"),
            instance("Generator", "().manual_seed(1)", "seed 1"),
        ),
    ),
}
