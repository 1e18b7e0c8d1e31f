"""Emits the module `torch`: a table of operators, and the part of the kit that registers them."""

from .. import modules
from ..signatures.api import Api
from ..typetable.kinds import TORCH
from . import kit
from .lowering import registrations
from .render import render


def emit(api: Api) -> dict[str, str]:
    if TORCH not in api.library.kinds:
        return {}
    rows = registrations(api)
    has_rules = any(row.is_symbolic and any(row.shapes) for row in rows)
    table = render("package/entries.py.j2", rows=rows, has_rules=has_rules)
    files = kit.copies("torch") | {f"{modules.CALLS}/torch/entries.py": table}
    if api.registers_with_torch:
        files[f"{modules.TORCH}.py"] = render("package/torch.py.j2", library=api.library)
    return files
