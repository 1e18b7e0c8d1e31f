"""The names of a module's native objects, for tools that start from its `.py` file.

mkdocstrings merges the stub into what that file defines, and drops overloads of anything else.
"""

from collections.abc import Iterable
from typing import NamedTuple

from ..signatures.api import Api, Function
from ..signatures.common import common_signature
from ..signatures.typed import overloads
from .prose import joint_docstring


class Overloaded(NamedTuple):
    name: str
    parameters: list[str]
    doc: str


class Outline(NamedTuple):
    """The stub has all that there is to say of `names`. `classes` has overloaded methods."""

    names: list[str]
    functions: list[Overloaded]
    classes: dict[str, list[Overloaded]]


def outline(api: Api, module: str) -> Outline:
    plain = [function for function in api.by_module[module] if not function.is_member]
    functions = _overloaded(plain, api)
    taken = {each.name for each in functions}
    names = [function.name for function in plain if function.name not in taken]
    classes = [t.declared for t in api.library.types_of("class") if t.declared.module == module]
    owners = [declared.name for declared in classes]
    if not module:
        names += [record.name for record in api.result_classes]
        owners += ["Tensor"] * api.library.has_own_tensor
    return Outline(names, functions, {name: _overloaded(api.members[name], api) for name in owners})


def _overloaded(functions: Iterable[Function], api: Api) -> list[Overloaded]:
    return [
        Overloaded(
            function.name,
            ["self"] * (function.role not in ("function", "static")) + common_signature(function),
            joint_docstring(function),
        )
        for function in functions
        if len(overloads(function, api.library)) > 1
    ]
