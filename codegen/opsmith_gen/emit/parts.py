"""Chooses the files of `csrc/kit` that a library compiles.

A file that includes `x.h` needs `x.cpp`, if there is one. So only what generated code names must be
listed here, and a file of the kit states its other needs by its includes.
"""

import posixpath
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from ..signatures.api import Api
from ..typetable.kinds import KINDS
from .kernels import Kernel

KIT = Path(__file__).parent.parent / "csrc" / "kit"

_INCLUDE = re.compile(r'^#include "([^"]+)\.h"', re.MULTILINE)
# The binding itself, and the public API of kernels.
ALWAYS = ("bind/module", "bind/parser", "core/loops", "core/parallel", "core/scratch")
_DECLARED = {"enum": "declared/enums", "struct": "declared/structs", "class": "declared/classes"}
_OWN_MEMBERS = ("kinds/own/members", "kinds/own/format", "kinds/own/special_methods")


def kinds(api: Api) -> list[str]:
    """Those that the library takes, and then any others that one of its types can read."""
    taken = [kind for kind in KINDS.values() if kind in api.library.kinds]
    reads_any = any(a.type.row.reads_any_array for op in api.operators for a in op.schema.arguments)
    others = [k for k in KINDS.values() if reads_any and k not in taken and k.is_read_natively]
    return [kind.name for kind in (*taken, *others)]


def writes(api: Api) -> bool:
    signatures = (s for f in api.entry_points for s in f.signatures)
    return any(
        s.in_place or s.out_name or s.operator.schema.writes_arrays
        for s in signatures
        if s.operator.kernel or s.operator.cuda_kernel
    )


def for_library(api: Api, kernels: Iterable[Kernel], types: Iterable[str]) -> list[str]:
    """`types` are the files of `csrc/kit/types` that the library's tables refer to."""
    roots = {*ALWAYS, *(f"types/{name}" for name in types)}
    roots |= {f"kinds/{kind}" for kind in kinds(api)}
    roots |= set(_OWN_MEMBERS if api.library.has_own_tensor else ())
    roots |= {"bind/writing"} if writes(api) else set()
    roots |= {_DECLARED[each.declared.sort] for each in api.library.types}
    for kernel in kernels:
        roots |= kernel.parts
    return sources(roots)


def for_cuda(api: Api) -> list[str]:
    return sources(["device/library", *filter(None, (k.cuda_part for k in api.library.kinds))])


def sources(roots: Iterable[str]) -> list[str]:
    """The source files that these parts need. A part is a path in the kit, without its suffix."""
    found, waiting = set(), list(roots)
    while waiting:
        if (part := waiting.pop()) not in found:
            found.add(part)
            waiting += _included_by(part)
    return sorted(f"{part}.cpp" for part in found if (KIT / f"{part}.cpp").is_file())


@cache
def _included_by(part: str) -> list[str]:
    files = [path for suffix in (".h", ".cpp") if (path := KIT / f"{part}{suffix}").is_file()]
    names = (name for path in files for name in _INCLUDE.findall(path.read_text(encoding="utf-8")))
    return [posixpath.normpath(posixpath.join(posixpath.dirname(part), name)) for name in names]
