"""The source of `dtype`, `device`, `Size` and the like, which are written in Python."""

from .. import typetable
from ..model.library import Library
from ..typetable.dtypes import DTYPES
from .render import render


def source_of_classes(library: Library) -> str:
    """The package has it as `_types.py`, and the pages take its docstrings."""
    members = typetable.enumerations() | {"ScalarType": library.dtypes}
    dtypes = {name: DTYPES[name] for name in library.dtypes}
    return render("package/types.py.j2", library=library, dtypes=dtypes, members=members)
