"""The type table: each schema type's annotation, C++ type and converter.

A new type is one row here and one converter, declared in `csrc/bind/convert.h`.
"""

from dataclasses import dataclass, replace
from functools import cache
from typing import TypeAlias

from .model.schema import Type

Choices: TypeAlias = tuple[str | bool, ...]


@dataclass(frozen=True)
class Row:
    """One schema type.

    Attributes:
        takes: The annotation of a parameter. Empty if only results have this type.
        gives: The annotation of a result. Empty if only parameters have this type.
        cpp: The C++ type of a kernel's parameter.
        converter: The parser's `Type` object, in `csrc/bind/convert.h`.
        expected: What an error message and a page call it.
        atoms: The disjoint sets of Python values that make up `takes`.
        cpp_result: The C++ type that a kernel returns, where it is not `cpp`.
        is_optional: The converter is in `csrc/bind/optional`, which only its users compile.
        holds: What a result is at run time, where only a value decides and `gives` has `Any`. A
            checker would hold each use of a union against every member.
    """

    takes: str
    gives: str
    cpp: str
    converter: str
    expected: str
    atoms: frozenset[str]
    cpp_result: str = ""
    is_optional: bool = False
    holds: str = ""

    @property
    def code(self) -> str:
        """How `csrc/device/boxing.cpp` hands a value to a back end. Empty if it cannot."""
        return _CODES.get(self.converter, "")


_CODES = {
    **dict.fromkeys(["tensor_type", "operand_type"], "T"),
    **dict.fromkeys(["bool_type", "int_type", "size_type", "none_type"], "i"),
    **dict.fromkeys(["dtype_type", "layout_type", "memory_format_type"], "i"),
    "float_type": "f",
    "scalar_type": "s",
    "str_type": "x",
    "device_type": "d",
    "generator_type": "g",
}


def _own_class(name: str, cpp: str) -> Row:
    return Row(name, name, f"opsmith::{cpp}", f"{name.lower()}_type", name, frozenset({name}))


_BOOLS = frozenset({"True", "False"})
_INTS = _BOOLS | {"int", "np.integer"}
_FLOATS = _INTS | {"float", "np.floating"}
_NUMBERS = _FLOATS | {"np.bool_", "complex"}
_NUMBER = "complex | np.bool_ | np.integer | np.floating | np.complexfloating"
_ARRAYS = frozenset({"Tensor", "ndarray", "other DLPack"})
_TENSOR = "opsmith::Tensor"

_BOOL = Row("bool | np.bool_", "bool", "bool", "bool_type", "bool", _BOOLS | {"np.bool_"})
_INT = Row("int | np.integer", "int", "std::int64_t", "int_type", "int", _INTS)
_FLOAT = Row("float | np.floating | np.integer", "float", "double", "float_type", "float", _FLOATS)


class _Rows(dict[str, Row]):
    def __missing__(self, name: str) -> Row:
        """`module.Class` is a class of the package, which a kernel in Python may return."""
        if "." not in name:
            raise KeyError(name)
        return Row("", name, "", "", "", frozenset())


# `{tensor}` stands for the annotation of the array kind at hand.
_NAMED_ROWS = {
    "Tensor": Row("{tensor}", "{tensor}", _TENSOR, "tensor_type", "Tensor", frozenset({"Tensor"})),
    "TensorOrScalar": Row(
        f"{{tensor}} | {_NUMBER}",
        "",
        _TENSOR,
        "operand_type",
        "Tensor | Scalar",
        _NUMBERS | {"Tensor"},
    ),
    "bool": _BOOL,
    "SymBool": _BOOL,
    "int": _INT,
    "SymInt": _INT,
    "DeviceIndex": _INT,
    "float": _FLOAT,
    "SymFloat": _FLOAT,
    "Scalar": Row(
        _NUMBER,
        "Any",
        "opsmith::Scalar",
        "scalar_type",
        "Scalar",
        _NUMBERS,
        holds="bool | int | float | complex",
    ),
    "str": Row(
        "str", "str", "std::string_view", "str_type", "str", frozenset({"str"}), "std::string"
    ),
    "None": Row("None", "", "", "none_type", "None", frozenset({"None"})),
    "Size": Row("Size", "Size", "opsmith::Shape", "size_type", "Size", frozenset({"Size"})),
    "Device": Row(
        "device | str",
        "device",
        "opsmith::Device",
        "device_type",
        "device | str",
        frozenset({"device", "str"}),
    ),
    "ScalarType": _own_class("dtype", "DType"),
    "Layout": _own_class("layout", "Layout"),
    "MemoryFormat": _own_class("memory_format", "MemoryFormat"),
    "Generator": replace(_own_class("Generator", "Generator"), gives=""),
    "ndarray": Row(
        "NDArray[Any]",
        "NDArray[Any]",
        _TENSOR,
        "ndarray_type",
        "numpy.ndarray",
        frozenset({"ndarray"}),
        "opsmith::AsNumPy",
        holds="np.ndarray",
    ),
    "DLPack": Row(
        "_SupportsDLPack",
        "CapsuleType",
        _TENSOR,
        "dlpack_type",
        "SupportsDLPack",
        _ARRAYS,
        "opsmith::AsDLPack",
    ),
    "Nested": Row(
        "_Nested",
        "Any",
        "opsmith::Nested",
        "nested_type",
        "nested Sequence[Scalar]",
        frozenset({"nested"}),
        "opsmith::AsNested",
    ),
    "Data": Row(
        "_Data",
        "",
        "opsmith::Data",
        "data_type",
        "ArrayLike",
        _NUMBERS | _ARRAYS | {"nested", "buffer"},
        is_optional=True,
    ),
    "Buffer": Row(
        "Buffer | NDArray[Any] | np.generic",
        "",
        "opsmith::Bytes",
        "buffer_type",
        "Buffer",
        frozenset({"buffer", "ndarray", "np.bool_", "np.integer", "np.floating"}),
        is_optional=True,
    ),
    "Index": Row(
        "_Subscript | tuple[_Subscript, ...]",
        "",
        "opsmith::Index",
        "index_type",
        "Index",
        _INTS | {"np.bool_", "None", "Tensor", "ndarray", "slice", "nested ints"},
        is_optional=True,
    ),
    "object": Row("object", "object", "", "object_type", "object", frozenset({"object"})),
    "Iterator": Row("", "Iterator[{tensor}]", "", "", "", frozenset()),
    "Hook": Row(
        "Callable[[{tensor}], {tensor} | None]",
        "",
        "",
        "hook_type",
        "Callable[[Tensor], Tensor | None]",
        frozenset({"function"}),
    ),
}
ROWS = _Rows(_NAMED_ROWS)

# Types that no `?` or `[]` can follow in a parameter.
STAND_ALONE = frozenset({"None", "Index", "object", "Hook"})

# Types that a kernel in Python can take, also as optionals.
PASSED_TO_PYTHON = (
    *("Tensor", "object", "Hook"),
    *("bool", "int", "float", "Scalar", "str", "ScalarType"),
)

# The library's own classes, by the schema type that needs each.
CLASSES = {
    "Size": "Size",
    "ScalarType": "dtype",
    "Layout": "layout",
    "MemoryFormat": "memory_format",
    "Device": "device",
    "Generator": "Generator",
}

# Types whose values are arrays of the kind that the call was given.
ARRAY_TYPES = frozenset({"Tensor", "TensorOrScalar"})

# Types whose values a kernel gets as tensors, though they need not be arrays of that kind.
BECOME_TENSORS = frozenset({"TensorOrScalar", "ndarray", "DLPack"})

# Types whose values may be tensors that require grad.
DIFFERENTIABLE = ARRAY_TYPES | {"Data"}

# Types that a derivative cannot use.
CANNOT_BE_SAVED = frozenset({"Generator", "ndarray", "DLPack", "Nested", "Buffer"})


def is_package_class(type_: Type) -> bool:
    return "." in type_.base


def is_python_only(type_: Type) -> bool:
    """Whether only a kernel in Python can take or give it."""
    return type_.base in ("object", "Iterator", "Hook") or is_package_class(type_)


def is_int(type_: Type) -> bool:
    return ROWS.get(type_.name) is _INT


def is_bool(type_: Type) -> bool:
    return ROWS.get(type_.name) is _BOOL


def is_float(type_: Type) -> bool:
    return ROWS.get(type_.name) is _FLOAT


def is_int_list(type_: Type) -> bool:
    return type_.name == "list" and type_.element is not None and is_int(type_.element)


def repeats_one_int(type_: Type) -> bool:
    """Whether this is `int[N]`, which also takes one int."""
    return type_.size is not None and is_int_list(type_)


def refuses_other_sequences(type_: Type) -> bool:
    """Whether a list takes only a list or a tuple, because a `str` would pass as a sequence."""
    element = type_.element.required if type_.element else None
    return element is not None and element.element is None and "str" in ROWS[element.name].atoms


@cache
def annotation(type_: Type, choices: Choices = (), tensor: str = "Tensor") -> str:
    """The annotation of a parameter: all that the parser takes for it."""
    base = _literal(choices) if choices else ROWS[type_.base].takes.format(tensor=tensor)
    return _contained(type_, base, names_each_list=not choices)


@cache
def expected(type_: Type, choices: Choices = ()) -> str:
    """The short form of `annotation`, for error messages and pages."""
    base = _literal(choices) if choices else ROWS[type_.base].expected
    return _contained(type_, base, names_each_list=False)


def _contained(type_: Type, base: str, *, names_each_list: bool) -> str:
    """`base` within the type's lists and optionals."""
    if type_.element is None:
        return base
    element = _contained(type_.element, base, names_each_list=names_each_list)
    if type_.is_optional:
        return f"{element} | None"
    if type_.name == "tuple":
        return f"tuple[{', '.join([element] * (type_.size or 0))}]"
    if refuses_other_sequences(type_):
        # A list is invariant, so a checker needs a list of each member of a union named too.
        members = element.split(" | ") if names_each_list else []
        lists = [f"list[{member}]" for member in dict.fromkeys([element, *members])]
        return " | ".join([*lists, f"tuple[{element}, ...]"])
    return f"Sequence[{element}] | {element}" if repeats_one_int(type_) else f"Sequence[{element}]"


@cache
def result_annotation(type_: Type, tensor: str = "Tensor", *, at_run_time: bool = False) -> str:
    if type_.element is None:
        row = ROWS[type_.name]
        return ((at_run_time and row.holds) or row.gives).format(tensor=tensor)
    element = result_annotation(type_.element, tensor, at_run_time=at_run_time)
    return f"{element} | None" if type_.is_optional else f"tuple[{element}, ...]"


def cpp_type(type_: Type, base: str = "") -> str:
    """The C++ type of a kernel's parameter. `base` replaces the innermost type."""
    if type_.element is None:
        return base or ROWS[type_.name].cpp
    element = cpp_type(type_.element, base)
    return f"std::optional<{element}>" if type_.is_optional else f"std::span<const {element}>"


def cpp_result_type(type_: Type) -> str:
    if type_.element is None:
        return ROWS[type_.name].cpp_result or ROWS[type_.name].cpp
    element = cpp_result_type(type_.element)
    return f"std::optional<{element}>" if type_.is_optional else f"std::vector<{element}>"


@cache
def converter(type_: Type, base: str = "") -> str:
    """The C++ expression for the parser's `Type` object. `base` replaces the innermost one."""
    if type_.element is None:
        return base or ROWS[type_.name].converter
    element = converter(type_.element, base)
    if type_.is_optional:
        return f"optional_of<{element}>"
    if type_.name == "tuple":
        return f"tuple_of<{element}, {type_.size}>"
    if refuses_other_sequences(type_):
        return f"list_or_tuple_of<{element}>"
    return f"repeated_int<{type_.size}>" if repeats_one_int(type_) else f"sequence_of<{element}>"


def _literal(choices: Choices) -> str:
    return f"Literal[{', '.join(map(ascii, choices))}]"
