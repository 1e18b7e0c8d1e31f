"""The three tables: schema types in `rows`, dtypes in `dtypes`, and kinds of array in `kinds`.

Every other stage reads a row's columns, and keeps no list of types, dtypes or kinds of its own.
"""

from .columns import Row
from .rows import ROWS, classes, enumerations
from .spelling import (
    Choices,
    annotation,
    converter,
    cpp_result_type,
    cpp_type,
    expected,
    result_annotation,
)
from .types import (
    is_bool,
    is_float,
    is_int,
    is_int_list,
    is_one_array,
    is_package_class,
    refuses_other_sequences,
    repeats_one_int,
)

__all__ = [
    "ROWS",
    "Choices",
    "Row",
    "annotation",
    "classes",
    "converter",
    "cpp_result_type",
    "cpp_type",
    "enumerations",
    "expected",
    "is_bool",
    "is_float",
    "is_int",
    "is_int_list",
    "is_one_array",
    "is_package_class",
    "refuses_other_sequences",
    "repeats_one_int",
    "result_annotation",
]
