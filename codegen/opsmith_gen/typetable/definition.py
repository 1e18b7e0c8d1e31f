"""A private name that a stub defines for a schema type or a kind of array."""

from typing import NamedTuple


class Definition(NamedTuple):
    """A stub has `source` only if it uses `name`.

    Braces in `source` enclose the names that the stub imports or defines. It respells those
    where an operator hides one.
    """

    name: str
    source: str
