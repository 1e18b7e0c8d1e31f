"""Emits the module `torch`: a table of operators, and the part of the kit that registers them."""

from .. import modules
from ..signatures.api import Api
from . import kit
from .lowering import registrations
from .render import render


def emit(api: Api) -> dict[str, str]:
    if not api.registers_with_torch:
        return {}
    rows = registrations(api)
    has_rules = any(row.is_symbolic and any(row.shapes) for row in rows)
    table = render("package/torch.py.j2", library=api.library, rows=rows, has_rules=has_rules)
    return kit.copies("torch") | {f"{modules.TORCH}.py": table}
