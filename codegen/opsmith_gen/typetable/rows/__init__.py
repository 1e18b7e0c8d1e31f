"""The table of schema types. Stubs define and export names in the order of its rows."""

from ..columns import Row
from .arrays import ARRAYS
from .plain import PLAIN
from .python import PYTHON


class _Rows(dict[str, Row]):
    def __missing__(self, name: str) -> Row:
        """`module.Class` is a class of the package, which a kernel in Python may return."""
        if "." not in name:
            raise KeyError(name)
        return Row(result_annotation=name, is_python_only=True)


ROWS = _Rows(ARRAYS | PYTHON | PLAIN)


def classes() -> dict[str, str]:
    """The library's own classes, by the schema type that needs each."""
    return {name: row.class_name for name, row in ROWS.items() if row.class_name}


def enumerations() -> dict[str, tuple[str, ...]]:
    """The members of each enumeration, by its schema type."""
    return {name: tuple(row.members) for name, row in ROWS.items() if row.members}
